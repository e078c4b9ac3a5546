// Package hosts describes the programs that run coding agents. It is only data.
//
// A host is one row of All and one file in hook/agent. The row says where the host keeps its files, which the rules
// must know whichever host is calling. The file has all else: how its events are recognised, read and answered, and
// the Settings that `rein install` writes.
package hosts

// Host says where a host keeps its files. Each path in a list starts with a slash and matches the end of a name, so
// that it covers a project's copy too.
type Host struct {
	Name string
	// Folder is the name of its folder. That is protected as a whole, and no change inside it is approved.
	Folder string
	// Files say what an agent may do, and are protected. So is everything beneath Trees.
	Files, Trees []string
	// Secrets hold its credentials.
	Secrets []string
	Movers  []Mover
}

// Mover is a variable that names another place for what is usually at a path under the home.
type Mover struct{ Variable, Usual string }

// All is in the order in which hosts are asked whether an event is theirs: one that imitates another comes before it.
var All = []Host{
	{
		Name: "cursor", Folder: ".cursor",
		Files: []string{
			"/.cursor/hooks.json", "/.cursor/mcp.json", "/.cursor/cli-config.json", "/.cursor/permissions.json", "/.cursor/sandbox.json",
			"/.cursor/cli.json",
		},
		Trees:  []string{"/.cursor/hooks"},
		Movers: []Mover{{"CURSOR_CONFIG_DIR", ".cursor"}},
	},
	{Name: "grok", Folder: ".grok"},
	{
		Name: "gemini", Folder: ".gemini",
		Files:   []string{"/.gemini/settings.json"},
		Trees:   []string{"/.gemini/hooks", "/.gemini/policies"},
		Secrets: []string{"/.gemini/oauth_creds.json"},
		Movers:  []Mover{{"GEMINI_CLI_SYSTEM_SETTINGS_PATH", ".gemini/settings.json"}},
	},
	{
		Name: "codex", Folder: ".codex",
		Files:   []string{"/.codex/config.toml", "/.codex/hooks.json"},
		Trees:   []string{"/.codex/hooks", "/.codex/rules"},
		Secrets: []string{"/.codex/auth.json"},
		Movers:  []Mover{{"CODEX_HOME", ".codex"}},
	},
	{
		Name: "dsh", Folder: ".dsh",
		Trees:  []string{"/.dsh"},
		Movers: []Mover{{"DSH_HOME", ".dsh"}},
	},
	{
		Name: "claude", Folder: ".claude",
		Files:   []string{"/.claude/settings.json", "/.claude/settings.local.json"},
		Trees:   []string{"/.claude/hooks", "/.claude/plugins"},
		Secrets: []string{"/.claude/.credentials.json"},
		Movers:  []Mover{{"CLAUDE_CONFIG_DIR", ".claude"}},
	},
}

// Join returns one list of every host's, followed by more.
func Join[T string | Mover](list func(*Host) []T, more ...T) []T {
	var all []T
	for i := range All {
		all = append(all, list(&All[i])...)
	}
	return append(all, more...)
}
