#compdef rein
# Completion of rein for zsh, as a file in $fpath or for eval. Where rein offers nothing, zsh completes file names.
_rein() {
	local -a found
	found=(${(f)"$(command ${${(Q)words[1]}/#\~\//$HOME/} complete ":$PREFIX" "${(@)words[2,CURRENT-1]}" 2>/dev/null)"})
	if (($#found)); then compadd -a found; else _files; fi
}
if [[ ${funcstack[1]-} == _rein ]]; then
	_rein "$@"
else
	((${+functions[compdef]})) || { autoload -Uz compinit && compinit -i; }
	compdef _rein rein
fi
