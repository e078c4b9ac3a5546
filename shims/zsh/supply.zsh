# Tells the hook what only this shell knows: what the words of a line mean.

# Mends two things in zsh's wording of a command. It has no comments, so a word that starts with # gets a backslash.
# And zsh expands the aliases in a substitution only when it runs that, so the global ones there are expanded here.
__rein_reword() {
	local __rein_rest=$__rein_text __rein_word __rein_name __rein_left __rein_right
	__rein_text=
	for __rein_word in ${${(z)__rein_rest}:#\;}; do
		[[ $__rein_rest == *$__rein_word* ]] || continue
		__rein_left=${__rein_rest%%$__rein_word*}
		__rein_text+=$__rein_left __rein_rest=${__rein_rest:$(($#__rein_left + $#__rein_word))}
		if [[ $__rein_word == \#* ]]; then
			__rein_word=\\$__rein_word
		elif [[ $__rein_aliases == on && $__rein_word != \'*\' && $__rein_word == *([\$\<\>=]\(|\`)* ]]; then
			for __rein_name in ${(k)galiases}; do
				[[ $__rein_word == *$__rein_name* ]] || continue
				for __rein_left in ' ' \( \`; do
					for __rein_right in ' ' \) \` \; \| $'\n'; do
						__rein_word=${__rein_word//$__rein_left$__rein_name$__rein_right/$__rein_left$galiases[$__rein_name]$__rein_right}
					done
				done
			done
		fi
		__rein_text+=$__rein_word
	done
	__rein_text+=$__rein_rest
}

__rein_supply_name() {
	__rein_supplied+=(name=$1)
	# The line's own aliases are expanded already. Those in text that zsh parses later are not.
	if (($+aliases[$1])) && [[ $__rein_aliases == on && ($__rein_text != *$1* || $__rein_text == *([\$\<\>=]\(|\`|eval)*) ]]; then
		__rein_supplied+=("alias=${${aliases[$1]//$'\0'/ }:- }")
	fi
	(($+functions[$1])) || return 0
	local __rein_body=$functions[$1]
	# A function that is yet to be autoloaded is loaded in a subshell, which leaves this one as it is.
	[[ $__rein_body == 'builtin autoload -X'* ]] && __rein_body=$(builtin autoload +X -- $1; builtin print -r -- $functions[$1])
	__rein_supplied+=("function=$1 () {"$'\n'${${__rein_body//$'\0'/ }:-:}$'\n}')
}

# The hook never asks for a variable that changes when it is read, such as RANDOM.
# The keys of an associative array would be lost, and a NUL would end a field.
__rein_supply_variable() {
	local -a __rein_values
	if [[ ${(tP)1} != (association|nameref)* ]]; then
		((${(P)+1})) && __rein_values=("${(@P)1}")
		if [[ $__rein_values != *$'\0'* ]]; then
			__rein_supplied+=(var=$1 "${(@)__rein_values/#/value=}")
			return
		fi
	fi
	__rein_supplied+=(unknown=$1)
}
