// Package agent is the hook that a coding agent's host calls: one event on standard input, one reply on standard output.
//
// A host runs the tool if its hook crashes or says something that it does not understand. So whatever goes
// wrong before a tool is a refusal with a reason, and every other event prints nothing and never fails.
package agent

import (
	"fmt"
	"io"
	"os"

	"rein/hook/guard"
	"rein/hook/model"
	"rein/internal/journal"
	"rein/internal/paths"
)

const maxEventBytes = 16 << 20

// Options are the hook's flags.
type Options struct {
	// GuardOnly turns allow into pass, so that the host's own prompts stay as they are.
	GuardOnly bool
}

// Handle answers one event.
func Handle(in io.Reader, out io.Writer, dirs paths.Dirs, options Options) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = writeClaude(out, model.Deny, fmt.Sprintf("rein failed (%v), so the call was not judged. Tell the user.", fault))
		}
	}()
	event, err := read(in)
	if err != nil {
		return writeClaude(out, model.Deny, "rein could not read this call: "+err.Error()+". Tell the user.")
	}
	switch event.kind {
	case beforeTool:
		verdict, reason := judge(event, dirs)
		if options.GuardOnly && verdict == model.Allow {
			verdict = model.Pass
		}
		return writeClaude(out, verdict, reason)
	case afterTool:
		_ = journal.Append(dirs.State, &journal.Record{ // the tool has run, so there is nothing left to refuse
			Event: journal.ToolResult, Host: event.host, SessionID: event.session, CallID: event.call, Tool: event.tool, Actor: model.Agent,
		})
	}
	return nil
}

func read(in io.Reader) (*event, error) {
	data, err := io.ReadAll(io.LimitReader(in, maxEventBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxEventBytes:
		return nil, fmt.Errorf("the event is larger than %d MiB", maxEventBytes>>20)
	}
	return readClaude(data)
}

// judge gives a tool call's verdict, and the reason to go with it.
func judge(event *event, dirs paths.Dirs) (model.Verdict, string) {
	if event.shell == "" {
		return model.Pass, ""
	}
	session := openSession(dirs, event)
	g := guard.New(dirs)
	judged := g.Judge(guard.Call{
		Host: event.host, SessionID: event.session, CallID: event.call, Tool: event.tool,
		Request: model.Request{
			Line: event.command, Shell: event.shell, Actor: model.Agent, Cwd: event.cwd, Env: os.Environ(),
			Workspace: session.Workspace, SessionStart: session.start,
		},
	})
	if judged.Decision.Verdict != model.Deny {
		g.Keep(judged) // for an ask too: the host does not call again between the yes and the run
	}
	verdict := judged.Decision.Verdict
	if err := g.Record(judged, guard.NotAsked); err != nil && verdict == model.Allow {
		verdict = model.Pass
	}
	return verdict, explain(&judged.Decision)
}
