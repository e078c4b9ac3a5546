package install

import (
	"os"
	"path/filepath"
	"strings"

	"rein/hook/agent"
	"rein/internal/hosts"
)

// format is a kind of file that makes a host call the hook.
type format interface {
	add(old Content, setup Setup) (Content, error)
	remove(old Content) (Content, error)
	// find returns nil if the file has no hook of rein's.
	find(old Content) (*Hook, error)
}

func formatOf(host hosts.Settings) format {
	return &hookFile{host.Hooks, host.Name}
}

func init() {
	for _, host := range agent.Settings() {
		hooks := formatOf(host)
		targets = append(targets, Target{
			Name: host.Name, Title: host.Title, Place: "~/" + host.File, Installed: host.Installed, Uninstalled: host.Uninstalled,
			Host: host, hooks: hooks, add: hooks.add, remove: hooks.remove,
			file: func(home string) string { return userFile(host, home) },
		})
	}
}

// userFile locates a host's settings, which a variable may move.
func userFile(host hosts.Settings, home string) string {
	moved := os.Getenv(host.MovedBy.Variable)
	if moved == "" {
		return filepath.Join(home, host.File)
	}
	if moved == "~" || strings.HasPrefix(moved, "~/") {
		moved = home + moved[1:]
	}
	if abs, err := filepath.Abs(moved); err == nil {
		moved = abs
	}
	return filepath.Join(moved, strings.TrimPrefix(host.File, host.MovedBy.Usual))
}

// hookArgs are the arguments that a host gives rein-hook.
func hookArgs(host string, setup Setup) []string {
	args := []string{"agent", "--host", host}
	if setup.project {
		args = append(args, "--project")
	}
	if !setup.Auto {
		args = append(args, guardOnly)
	}
	return args
}

func hookCommand(host string, setup Setup) string {
	return programWord(setup.Hook) + " " + strings.Join(hookArgs(host, setup), " ")
}
