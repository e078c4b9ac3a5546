package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"rein/shims/bash"
)

const (
	newShellsAreGuarded   = "New shells are guarded. Open one, and run `rein doctor` in it."
	openShellsStayGuarded = "Shells that are open stay guarded until they exit."
)

var bashrc = startup{shell: "bash", opening: `eval "$(`, loader: regexp.MustCompile(`^[^#]*\brein['"]? +init +bash\b`), continues: `\`}

func init() {
	targets = append(targets, Target{
		Name:        "bash",
		Title:       "bash",
		Place:       "~/.bashrc",
		Installed:   newShellsAreGuarded,
		Uninstalled: openShellsStayGuarded,
		gap:         bashLoginGap,
		file:        func(home string) string { return filepath.Join(home, ".bashrc") },
		add: func(old Content, setup Setup) (Content, error) {
			// A whole path, because many systems extend PATH only after .bashrc has run.
			return bashrc.add(old, bashrc.opening+bash.Quote(setup.Rein)+` init bash)"`)
		},
		remove: bashrc.remove,
	})
}

// bashLoginGap finds out whether a login shell gets to .bashrc. It reads only the first of three files that exists.
func bashLoginGap(home string) string {
	var first string
	for _, name := range []string{".bash_profile", ".bash_login", ".profile"} {
		data, err := os.ReadFile(filepath.Join(home, name))
		if err != nil {
			continue
		}
		first = cmp.Or(first, name)
		if regexp.MustCompile(`(?m)^[^#\n]*(\.bashrc\b|\brein['"]? +init +bash\b)`).Match(data) {
			return ""
		}
		if !regexp.MustCompile(`(?m)^[^#\n]*\.(profile|bash_login)\b`).Match(data) {
			break
		}
	}
	return fmt.Sprintf("A login shell, as from ssh or a terminal on macOS, does not read ~/.bashrc here, and stays unguarded.\n"+
		"To guard it, add this line to ~/%s: if [ -n \"$BASH_VERSION\" ]; then . ~/.bashrc; fi\n"+
		"Other new shells are guarded. Open one, and run `rein doctor` in it.", cmp.Or(first, ".bash_profile"))
}
