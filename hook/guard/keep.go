package guard

import (
	"context"
	"errors"
	"strings"
	"time"

	"rein/hook/model"
	"rein/internal/core"
	"rein/internal/redact"
	"rein/internal/undo"
)

const (
	usualPatience = 4 * time.Second
	maxKeptLine   = 4 << 10
)

// Keep copies what a line would lose, for `rein undo`. Call it just before the line is let through, or before a host is
// told to ask about it. If the line passes only because of the copy and that fails, its verdict becomes an ask. If it
// was an ask already, its detail says that there is no copy. A second call does nothing.
func (g *Guard) Keep(j *Judgement) { g.KeepWithin(j, usualPatience) }

// KeepWithin is Keep for a caller that has only so long.
func (g *Guard) KeepWithin(j *Judgement, patience time.Duration) {
	d := &j.Decision
	if d.Keep.Empty() || d.Verdict == model.Deny || j.Undo != "" || j.NotKept != nil || j.policy.NoCopies && !d.Keep.Needed {
		return
	}
	j.Undo, j.NotKept = g.copy(j, patience)
	switch {
	case j.NotKept == nil:
	case d.Verdict.Stops():
		d.Detail = strings.TrimPrefix(d.Detail+"; no copy was kept: "+j.NotKept.Error(), "; ")
	case d.Keep.Needed:
		d.Finding = core.UndoFailed.Finding()
		d.Verdict, d.Risk, d.Step, d.Detail = model.Ask, model.High, model.StepDefault, j.NotKept.Error()
	}
}

func (g *Guard) copy(j *Judgement, patience time.Duration) (id string, err error) {
	if j.policy.NoCopies {
		return "", errors.New("keepCopies is false")
	}
	store, err := undo.Open(g.dirs.State)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return store.Keep(ctx, undo.Loss{Keep: j.Decision.Keep, Command: j.keptLine(), Workspace: j.Request.Workspace})
}

// keptLine is the line as a copy may name it.
func (j *Judgement) keptLine() string {
	if j.Request.Actor == model.Person && strings.HasPrefix(j.Request.Line, " ") {
		return ""
	}
	var secrets redact.Secrets
	secrets.LearnText(j.Request.Line)
	for i := range j.Decision.Segments {
		secrets.LearnArgv(j.Decision.Segments[i].Command.Argv())
	}
	line := secrets.Typed(j.Request.Line)
	if len(line) > maxKeptLine {
		line = strings.ToValidUTF8(line[:maxKeptLine], "") + "…"
	}
	return line
}
