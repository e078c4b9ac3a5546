package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"rein/internal/approval"
	"rein/internal/journal"
	"rein/internal/notify"
	"rein/internal/paths"
)

// A host does not tell the hook how its prompt was answered. So each ask is kept as a file until the tool has run, which
// is a yes, or the turn has ended without it, which is a no.
const (
	askPrefix = "ask-"
	// A subagent may work on after the turn that started it.
	subagentAskPrefix = "subagent-ask-"
)

// askFile is named by the call's id, or by its text where there is no id.
func (s *session) askFile(e *event, call string) string {
	prefix := askPrefix
	if e.subagent {
		prefix = subagentAskPrefix
	}
	return filepath.Join(s.folder, prefix+digest(cmp.Or(call, "\x00"+e.line)))
}

func (s *session) openAsk(e *event, q *approval.Question) {
	if s.folder != "" {
		_ = q.Save(s.askFile(e, e.call)) // at worst the answer goes unnoticed
	}
}

// OpenAsks returns the questions that a session's host has put to its user, and of whose answer there is no sign yet.
func OpenAsks(dirs paths.Dirs, host, sessionID string) (open []*journal.Record) {
	folder := sessionFolder(dirs, host, sessionID)
	entries, _ := os.ReadDir(folder) // without the folder, there are none
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, askPrefix) || strings.HasPrefix(name, subagentAskPrefix) {
			if q := approval.Load(filepath.Join(folder, name)); q != nil {
				open = append(open, q.Record)
			}
		}
	}
	return open
}

// closeAsk settles the ask, if there was one, for a call that the host has finished with.
func (s *session) closeAsk(e *event) {
	if at := time.Now().Add(-e.took); s.folder != "" && !s.settleAsk(s.askFile(e, e.call), e.fate, at) {
		s.settleAsk(s.askFile(e, ""), e.fate, at)
	}
}

// closeAsks takes the asks that are still open for refused.
func (s *session) closeAsks(subagentsToo bool) {
	entries, _ := os.ReadDir(s.folder) // without the folder, there are none
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, askPrefix) || subagentsToo && strings.HasPrefix(name, subagentAskPrefix) {
			s.settleAsk(filepath.Join(s.folder, name), declined, time.Now())
		}
	}
}

// settleAsk records an answer. Of parallel events, the one that removes the file does so.
func (s *session) settleAsk(name string, fate fate, at time.Time) bool {
	q := approval.Load(name)
	if q == nil || os.Remove(name) != nil {
		return false
	}
	r := q.Answer(fate == ran, at)
	if fate == unasked {
		r.Source, r.Timings = journal.HostDeny, journal.Timings{}
	} else {
		s.review.HumanDecided(q.Ticket, fate == ran)
		notify.Open(s.dirs, r.Host, r.SessionID).Forget()
	}
	s.record(r)
	return true
}
