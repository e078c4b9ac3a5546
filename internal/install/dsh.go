package install

// DSHSandbox says what to do when DSH keeps the hook from writing.
const DSHSandbox = "In DSH's sandbox rein still guards, but its calls are missing from `rein log`.\n" +
	"To record them, start DSH with DSH_PERMISSION_MODE=danger-full-access, which also turns off its tools' sandbox and its prompts."

func init() {
	addHost(Target{
		Name:  "dsh",
		Title: "DSH",
		Place: "~/.dsh/rein-hooks.json",
		Installed: "DSH reads this file only through its bridge for Claude Code's hooks. For each profile that you use:\n" +
			"  1. run: dsh plugin --profile NAME add @deepseek-ai/dsh-hooks-claude-code\n" +
			"  2. add this line to profiles/NAME/cordis.patch.yml, in DSH's folder (in place of a lone []):\n" +
			"     - insert: [{id: rein, name: '@deepseek-ai/dsh-hooks-claude-code', config: {configPath: " + fileMark + "}}]\n" +
			"DSH's sandbox lets rein guard, but may keep it from writing its journal. After the first tool call, run `rein doctor`.",
		Uninstalled: "Take the line with `id: rein` out of each profile's cordis.patch.yml, if you added it.",
		Silent: "Either DSH does not load its bridge for hooks (`rein install dsh` says how to add it),\n" +
			"or its sandbox keeps the hook from leaving any trace. To tell which, ask it to read ~/.ssh/id_none: rein refuses that.\n" + DSHSandbox,
		file: inFolder("DSH_HOME", ".dsh", "rein-hooks.json"),
	}, hookFile{
		events: []string{"PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart"},
		entry:  claudeEntry,
	})
}
