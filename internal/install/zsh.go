package install

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"rein/shims/zsh"
)

var zshrc = startup{shell: "zsh", opening: `eval "$(`, loader: regexp.MustCompile(`^[^#]*\brein['"]? +init +zsh\b`), continues: `\`}

func init() {
	targets = append(targets, Target{
		Name:        "zsh",
		Title:       "zsh",
		Place:       "~/.zshrc, or that in $ZDOTDIR",
		Installed:   newShellsAreGuarded,
		Uninstalled: openShellsStayGuarded,
		file:        func(home string) string { return filepath.Join(ZshFolder(home), ".zshrc") },
		add: func(old Content, setup Setup) (Content, error) {
			return zshrc.add(old, zshrc.opening+zsh.Quote(setup.Rein)+` init zsh)"`)
		},
		remove: zshrc.remove,
	})
}

// ZshFolder returns the folder of the user's .zshrc. It asks zsh, since .zshenv often sets ZDOTDIR without exporting it.
func ZshFolder(home string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	ask := exec.CommandContext(ctx, "zsh", "-c", `builtin printf '\0%s\0' "${ZDOTDIR-}"`)
	ask.Env, ask.WaitDelay = append(os.Environ(), "HOME="+home), time.Second
	out, _ := ask.Output() // without an answer, the environment has the last word
	if fields := strings.Split(string(out), "\x00"); len(fields) >= 3 {
		return cmp.Or(fields[len(fields)-2], home)
	}
	return cmp.Or(os.Getenv("ZDOTDIR"), home)
}
