# shellcheck shell=bash
# shellcheck disable=SC2154 # the other files set the rest
# shellcheck disable=SC2006 # bash.go says why
# Expands the history in a line as bash is about to.
#
# Bash drops a line whose expansion fails, ends in :p, or is only shown under histverify.
# It keeps the command's earlier lines, runs no PROMPT_COMMAND, and does not count the line in LINENO.

# __rein_droppable is the number of the last line, if it had something to expand.
# __rein_doomed is set if bash was expected to drop it, or a part of it.
__rein_droppable='' __rein_doomed=''

__rein_was_dropped() {
	[[ $__rein_droppable && $__rein_droppable == "${BASH_LINENO[-1]}" ]] &&
		# Bash 5 is also late to count a line that starts a here-document.
		[[ $__rein_doomed || $__rein_held$__rein_typed != *'<<'* ]]
}

# Expands __rein_typed. A paste loses the lines that bash should drop, and __rein_undropped is then the text with them.
__rein_expand_history() {
	local __rein_chars=${histchars-'!^'} __rein_expanded
	__rein_droppable='' __rein_doomed=''
	[[ -o histexpand && -o history ]] && __rein_has_event "$__rein_typed" || return
	__rein_droppable=${BASH_LINENO[-1]}
	__rein_expanded=`__rein_print_expanded keep` || return
	[[ $__rein_expanded == *! ]] && __rein_doomed=1
	if [[ $__rein_doomed && $__rein_typed == *$'\n'* ]]; then
		__rein_undropped=${__rein_expanded%$'\n'?}
		__rein_expanded=`__rein_print_expanded drop`
		[[ $__rein_expanded == ! ]] || __rein_droppable=''
	fi
	__rein_expanded=${__rein_expanded%?}
	__rein_typed=${__rein_expanded%$'\n'}
}

__rein_has_event() { [[ $1 == *"${__rein_chars:0:1}"* || $'\n'$1 == *$'\n'"${__rein_chars:1:1}"* ]]; }

# __rein_print_expanded keep|drop prints the lines, and then ! if bash should drop any, or else a dot. It runs in a subshell.
__rein_print_expanded() {
	local __rein_each __rein_lines=() __rein_earlier=$__rein_held __rein_end=. __rein_unsaved=() __rein_command=$__rein_held
	__rein_split "$__rein_typed" || return
	# `history -p` takes the last entry for its own line and deletes it, unless `history -s` came before.
	# That is right only in the middle of a command, where bash 5 skips the entry that holds its first lines.
	[[ $__rein_held ]] && ((BASH_VERSINFO[0] >= 5)) && builtin history -p '' >&2
	builtin set +o history
	HISTIGNORE='*' builtin history -s ignored
	for __rein_each in "${__rein_lines[@]}"; do
		if __rein_has_event "$__rein_each" && ! __rein_expand_each; then
			__rein_end=!
			[[ $1 == drop ]] && continue
		fi
		builtin printf '%s\n' "$__rein_each"
		__rein_earlier+=$__rein_each$'\n' __rein_unsaved+=("$__rein_each")
	done
	builtin printf %s "$__rein_end"
}

# Expands __rein_each, which follows __rein_earlier. It fails if bash should drop the line.
__rein_expand_each() {
	local __rein_quote='' __rein_result
	# Most lines have nothing to expand, whichever quote is open.
	__rein_result=$(builtin history -p -- "${__rein_each//[\'\"#]/_}") && [[ $__rein_result == "${__rein_each//[\'\"#]/_}" ]] && return
	case ${__rein_earlier:+$(__rein_parse "$__rein_earlier")} in
	*here-document*) return 0 ;;
	# Bash 4 expands nothing on such a line, and bash 5 what follows the closing quote.
	*"matching \`''"*) ((BASH_VERSINFO[0] >= 5)) || return 0; __rein_quote=\' ;;
	esac
	__rein_save_commands
	__rein_result=$(builtin history -p -- "$__rein_quote$__rein_each") || return
	[[ $__rein_result == "$__rein_quote$__rein_each" ]] && return
	local __rein_only_prints="${__rein_chars:0:1}[^[:space:]]*:p|^\\${__rein_chars:1:1}.*:p\$" __rein_original=$__rein_each
	__rein_each=${__rein_result#"$__rein_quote"}
	! builtin shopt -q histverify && [[ ! $__rein_original =~ $__rein_only_prints ]]
}

# Adds a paste's finished commands to this subshell's history, since its later lines may refer to them.
__rein_save_commands() {
	local __rein_one
	for __rein_one in "${__rein_unsaved[@]}"; do
		__rein_command+=$__rein_one$'\n'
		[[ $__rein_one == *\\ || $(__rein_parse "$__rein_command") =~ EOF|end.of.file ]] && continue
		[[ $__rein_command == $'\n' ]] || builtin history -s -- "${__rein_command%$'\n'}"
		__rein_command=''
	done
	__rein_unsaved=()
}

# Prints what bash's parser says of a text. With -n it runs nothing.
__rein_parse() { builtin printf %s "$1" | (exec -c "$BASH" --norc -O extglob -n 2>&1); }
