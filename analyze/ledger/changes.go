package ledger

import (
	"slices"
	"time"

	"rein/internal/undo"
)

// A call's copy is made before its record is written, so it can be this much older than its run.
const copyLead = 30 * time.Second

// ChangedFile is a path that a run changed.
type ChangedFile struct {
	Path string `json:"path"`
	// Change is created, changed, deleted or moved.
	Change string `json:"change"`
	// From is where a moved path was.
	From string `json:"from,omitempty"`
}

// AddChanges sets the ChangedFiles of each run that the undo store still knows. The runs are newest first.
func AddChanges(runs []*Run, history *undo.History) {
	sessions := map[undo.Origin]undo.Session{}
	for _, e := range history.Entries {
		if e.Agent && e.Undoes == nil {
			sessions[e.Origin] = append(sessions[e.Origin], e)
		}
	}
	for _, run := range slices.Backward(runs) {
		origin := undo.Origin{Host: run.Provider, Session: run.SessionID, Agent: true}
		var own undo.Session
		sessions[origin] = slices.DeleteFunc(sessions[origin], func(e *undo.Entry) bool {
			at := e.At.UnixMilli()
			if run.StartTime-copyLead.Milliseconds() <= at && at <= run.EndTime {
				own = append(own, e)
			}
			return at <= run.EndTime
		})
		if len(own) > 0 {
			run.ChangedFiles = changedFiles(history.Diff(own))
		}
	}
}

func changedFiles(diff *undo.Diff) []ChangedFile {
	files := []ChangedFile{}
	for _, move := range diff.Moves {
		files = append(files, ChangedFile{Path: string(move.To), Change: "moved", From: string(move.From)})
	}
	for _, change := range diff.Changes {
		files = append(files, ChangedFile{Path: string(change.Path), Change: change.Word()})
	}
	return files
}
