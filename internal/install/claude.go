package install

import (
	"time"

	"rein/hook/agent"
)

const (
	timeoutSeconds = int64(agent.Timeout / time.Second)
	sessionsKeepIt = "Sessions that are open may go on calling the hook until they end."
)

func init() {
	addHost(Target{
		Name:        "claude",
		Title:       "Claude Code",
		Place:       "~/.claude/settings.json",
		Installed:   "Start Claude Code anew; `/hooks` there lists rein. After its first tool call, run `rein doctor`.",
		Uninstalled: sessionsKeepIt,
		file:        inFolder("CLAUDE_CONFIG_DIR", ".claude", "settings.json"),
	}, hookFile{
		events: []string{"PreToolUse", "PostToolUse", "PostToolUseFailure", "UserPromptSubmit", "Stop", "StopFailure", "SessionStart", "SessionEnd"},
		entry:  claudeEntry,
	})
}

func claudeEntry(event, command string) entry {
	return group(event, entry{Command: command, Timeout: timeoutSeconds})
}
