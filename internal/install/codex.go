package install

// codexEndSeconds is the most that Codex grants a hook at a session's end.
const codexEndSeconds = 3

func init() {
	addHost(Target{
		Name:  "codex",
		Title: "Codex",
		Place: "~/.codex/hooks.json",
		Installed: "One step remains: start Codex, enter /hooks, and trust rein's hooks.\n" +
			"Until then Codex skips them without a word, and it does so again after each change to them.\n" +
			"After its first tool call, run `rein doctor`.",
		Uninstalled: sessionsKeepIt,
		rejectsBOM:  true,
		Silent:      "Codex probably does not trust the hook, and skips it without a word: start Codex, enter /hooks, and trust it.",
		file:        inFolder("CODEX_HOME", ".codex", "hooks.json"),
	}, hookFile{
		events: []string{"PreToolUse", "PermissionRequest", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd"},
		entry: func(event, command string) entry {
			if event == "SessionEnd" {
				return group(event, entry{Command: command, Timeout: codexEndSeconds})
			}
			return claudeEntry(event, command)
		},
	})
}
