package bash

import (
	_ "embed"
	"strings"
)

//go:embed run.bash
var runScript string

// EnvScript returns the text of a file for BASH_ENV. It has the line of a `bash -c` judged, as the last argument of
// judge, and exits with 126 if that fails. ownEnv is the user's BASH_ENV, which it reads afterwards.
func EnvScript(judge []string, ownEnv string) string {
	words := make([]string, len(judge))
	for i, word := range judge {
		words[i] = Quote(word)
	}
	return "__rein_judge=(" + strings.Join(words, " ") + ")\n__rein_own_env=" + Quote(ownEnv) + "\n" + runScript
}

// EnvValue returns the value of BASH_ENV that names a file. Bash expands that value.
func EnvValue(file string) string {
	return strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`").Replace(file)
}
