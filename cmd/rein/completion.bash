# shellcheck shell=bash
# Completion of rein for bash. Where rein offers nothing, bash completes file names.
_rein() {
	local word
	COMPREPLY=()
	while IFS= read -r word; do
		COMPREPLY+=("$word")
	done < <(command "${1/#\~\//$HOME/}" complete ":$2" "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
}
complete -o default -F _rein rein
