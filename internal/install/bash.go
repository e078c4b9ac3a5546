package install

import (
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
		file:        func(home string) string { return filepath.Join(home, ".bashrc") },
		add: func(old Content, setup Setup) (Content, error) {
			// A whole path, because many systems extend PATH only after .bashrc has run.
			return bashrc.add(old, bashrc.opening+bash.Quote(setup.Rein)+` init bash)"`)
		},
		remove: bashrc.remove,
	})
}
