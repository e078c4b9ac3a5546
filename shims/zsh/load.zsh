# rein's guard for an interactive zsh. Load it with: eval "$(rein init zsh)"
# The shim is a quoted text, so that it is parsed with no alias and none of the user's options.
function {
	\builtin 'emulate' '-L' 'zsh' '-o' 'no_aliases'
	\builtin 'eval' '
	if [[ ! -o interactive ]]; then
		:
	elif [[ $ZSH_VERSION == ([0-4].*|5.[0-7](|[.-]*)) ]]; then
		builtin print -ru2 "rein: this shell is unguarded: it is zsh $ZSH_VERSION, and rein needs 5.8 or later."
	elif ! builtin zmodload zsh/parameter || ! builtin zmodload -F zsh/system b:sysread; then
		builtin print -ru2 "rein: this shell is unguarded: it lacks the module zsh/parameter or zsh/system."
	else
		builtin eval "$1"
	fi'
} SHIM
