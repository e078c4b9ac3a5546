package install

import "path/filepath"

func init() {
	addHost(Target{
		Name:  "cursor",
		Title: "Cursor",
		Place: "~/.cursor/hooks.json",
		Installed: "Start Cursor anew. It ignores the whole file if that is a symbolic link, or if any entry in it is malformed.\n" +
			"After its first tool call, run `rein doctor`.",
		Uninstalled:  sessionsKeepIt,
		ignoresLinks: true,
		file:         func(home string) string { return filepath.Join(home, ".cursor", "hooks.json") },
	}, hookFile{
		events: []string{
			"preToolUse", "beforeShellExecution", "postToolUse", "postToolUseFailure",
			"beforeSubmitPrompt", "stop", "sessionStart", "sessionEnd",
		},
		versioned: true,
		entry: func(event, command string) entry {
			hook := entry{Command: command, Timeout: timeoutSeconds}
			if event == "preToolUse" { // a shell call is left to beforeShellExecution, which can ask
				hook.Matcher = "^(Read|Write|Delete|Grep|List)$"
			}
			return hook
		},
	})
}
