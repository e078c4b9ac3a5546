# shellcheck shell=bash
# BASH_ENV under `rein run`. Bash reads this before the text of -c, so an exit here runs no part of that.
# shellcheck disable=SC2154 # the lines that rein puts before these set __rein_judge and __rein_own_env

if [[ ${BASH_EXECUTION_STRING+set} ]]; then
	__rein_line=$BASH_EXECUTION_STRING
	__rein_words=("$__rein_line" "$0" "$@")
	if ((BASH_VERSINFO[0] == 4)) && [[ -r /proc/$$/cmdline ]]; then # it has not set $0 and $@ yet
		__rein_words=()
		while IFS= builtin read -r -d '' __rein_word; do
			if ((${#__rein_words[@]})) || [[ $__rein_word == "$__rein_line" ]]; then __rein_words+=("$__rein_word"); fi
		done </proc/$$/cmdline
	fi
	if ((${#__rein_words[@]} > 2)) || [[ $__rein_line == *\$0* || $__rein_line == *\$\{0* ]]; then
		builtin printf -v __rein_line ' %q' "${__rein_words[@]}"
		__rein_line="bash -c$__rein_line"
	fi
	"${__rein_judge[@]}" "$__rein_line" </dev/null >&2 || builtin exit 126

	# The line was judged with the shells that it names, so those are left alone.
	if [[ $__rein_own_env ]]; then BASH_ENV=$__rein_own_env; else builtin unset BASH_ENV; fi
fi

# Bash expands the user's own BASH_ENV as if it stood in double quotes, and does not look for it on PATH.
builtin eval "__rein_line=\"${__rein_own_env//\"/\\\"}\""
case $__rein_line in
/* | '') ;;
\~/*) __rein_line=~/${__rein_line:2} ;;
*) __rein_line=./$__rein_line ;;
esac
if [[ -r $__rein_line ]]; then
	# shellcheck disable=SC1090 # the user's own file
	builtin . "$__rein_line"
fi
builtin unset __rein_line __rein_word __rein_words __rein_judge __rein_own_env
