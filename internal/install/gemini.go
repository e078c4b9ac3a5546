package install

import (
	"cmp"
	"os"
	"path/filepath"

	"rein/hook/agent"
)

func init() {
	addHost(Target{
		Name:        "gemini",
		Title:       "Gemini CLI",
		Place:       "~/.gemini/settings.json",
		Installed:   "Start Gemini CLI anew, in a folder that it trusts. After its first tool call, run `rein doctor`.",
		Uninstalled: sessionsKeepIt,
		rejectsBOM:  true,
		file: func(home string) string {
			// This variable stands for the home folder, not for .gemini.
			return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini", "settings.json")
		},
	}, hookFile{
		events:   []string{"BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "SessionStart", "SessionEnd"},
		comments: true,
		entry: func(event, command string) entry {
			return group(event, entry{Name: "rein", Command: command, Timeout: agent.Timeout.Milliseconds()})
		},
	})
}
