package analyze

import (
	"strings"
	"time"
)

// Filter selects the records that match all of its fields. An empty field matches any.
type Filter struct {
	Tool, Session, Source string
	// Since is inclusive.
	Since time.Time
	// SessionStart is the start of a session's id.
	SessionStart string
	// Text is looked for in the command, the rule, the reason and the prompt, in any letter case.
	Text string
	// Verdicts lists verdicts, parted by commas. Among them, "refused" stands for any call that was kept from running.
	Verdicts string
	// Folder is a clean path. It matches a working folder that is it or lies beneath it, and so does FolderAlias.
	Folder, FolderAlias string
}

// Match reports whether the entry is selected.
func (f *Filter) Match(e *Entry) bool {
	return (f.Tool == "" || f.Tool == e.Tool) &&
		(f.Session == "" || f.Session == e.SessionID) &&
		strings.HasPrefix(e.SessionID, f.SessionStart) &&
		(f.Source == "" || f.Source == e.Source) &&
		!e.At.Before(f.Since) &&
		(f.Folder == "" || beneath(e.Cwd, f.Folder) || f.FolderAlias != "" && beneath(e.Cwd, f.FolderAlias)) &&
		(f.Verdicts == "" || f.matchVerdict(e)) &&
		(f.Text == "" || f.matchText(e))
}

func (f *Filter) matchVerdict(e *Entry) bool {
	for verdict := range strings.SplitSeq(f.Verdicts, ",") {
		if verdict == string(e.Verdict) || verdict == string(Refused) && e.Fate().Blocked() {
			return true
		}
	}
	return false
}

func (f *Filter) matchText(e *Entry) bool {
	text := strings.ToLower(f.Text)
	for _, field := range [...]string{e.Command, e.Rule, e.Reason, e.Title} {
		if strings.Contains(strings.ToLower(field), text) {
			return true
		}
	}
	return false
}

func beneath(name, folder string) bool {
	rest, found := strings.CutPrefix(name, strings.TrimRight(folder, `/\`))
	return found && name != "" && (rest == "" || rest[0] == '/' || rest[0] == '\\')
}
