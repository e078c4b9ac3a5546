package install

import "path/filepath"

func init() {
	addHost(Target{
		Name: "cursor",
		Installed: "Start Cursor anew. It ignores the whole file if that is a symbolic link, or if any entry in it is malformed.\n" +
			"After its first tool call, run `rein doctor`.",
		Uninstalled:  sessionsKeepIt,
		ignoresLinks: true,
		file:         func(home string) string { return filepath.Join(home, ".cursor", "hooks.json") },
	}, hookFile{
		// A shell call fires both of the first two, and only the second can ask.
		events: []string{
			"preToolUse", "beforeShellExecution", "postToolUse", "postToolUseFailure",
			"beforeSubmitPrompt", "stop", "sessionStart", "sessionEnd",
		},
		versioned: true,
		entry:     func(_, command string) entry { return entry{Command: command, Timeout: timeoutSeconds} },
	})
}
