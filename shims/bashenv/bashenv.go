// Package bashenv holds the script that guards the `bash -c` calls of a program under `rein run`.
package bashenv

import (
	_ "embed"
	"strings"

	"rein/shims/bash"
)

//go:embed run.bash
var runScript string

// Script returns the text of a file for BASH_ENV. It has the line of a `bash -c` judged, as the last argument of
// judge, and exits with 126 if that fails. ownEnv is the user's BASH_ENV, which it reads afterwards.
func Script(judge []string, ownEnv string) string {
	words := make([]string, len(judge))
	for i, word := range judge {
		words[i] = bash.Quote(word)
	}
	return "__rein_judge=(" + strings.Join(words, " ") + ")\n__rein_own_env=" + bash.Quote(ownEnv) + "\n" + runScript
}

// Value returns the value of BASH_ENV that names a file. Bash expands that value.
func Value(file string) string {
	return strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`").Replace(file)
}
