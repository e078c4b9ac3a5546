# shellcheck shell=bash
# The commands that fc runs meet neither Enter nor PS0. Ctrl-X Ctrl-E and vi's v call it by name too.
builtin declare -F fc >/dev/null || fc() {
	local __rein_editor=${FCEDIT:-${EDITOR:-vi}} __rein_option __rein_flags=() __rein_again=''
	while [[ ${1-} == -[!0-9]* ]]; do
		__rein_option=$1
		shift
		case $__rein_option in
		--) break ;;
		-e) __rein_editor=${1-} && shift ;;
		-e*) __rein_editor=${__rein_option#-e} ;;
		-s) __rein_again=1 ;;
		*) __rein_flags+=("$__rein_option") ;;
		esac
	done
	if [[ $__rein_again || $__rein_editor == - ]]; then
		# Under set -e a refusal must not count as a failure, which would end the shell.
		if __rein_check_again "$@" 9>&2 2>/dev/null; then builtin fc -s "$@"; else [[ $- == *e* ]]; fi
	else
		builtin fc "${__rein_flags[@]}" -e __rein_edit "$@"
	fi
}

__rein_edit() {
	builtin eval "$__rein_editor \"\$1\"" || return
	__rein_check "$(<"$1")" 9>&2 2>/dev/null || { [[ $- == *e* ]] && builtin : >|"$1"; }
}

# Works out what `fc -s [OLD=NEW...] [COMMAND]` would run.
__rein_check_again() {
	local __rein_entry __rein_edits=() __rein_edit
	while [[ ${1-} == *=* ]]; do
		__rein_edits+=("$1")
		shift
	done
	__rein_entry=$(builtin fc -ln -- "${1:--1}" "${1:--1}") || return 0
	__rein_entry=${__rein_entry#$'\t '}
	for __rein_edit in "${__rein_edits[@]}"; do
		__rein_entry=${__rein_entry//"${__rein_edit%%=*}"/"${__rein_edit#*=}"}
	done
	__rein_check "$__rein_entry"
}

__rein_check() {
	local __rein_verb=''
	__rein_begin "$1"
	__rein_conclude
}
