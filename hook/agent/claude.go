package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"rein/hook/model"
)

type claudeEvent struct {
	Name    string          `json:"hook_event_name"`
	Session string          `json:"session_id"`
	Call    string          `json:"tool_use_id"`
	Tool    string          `json:"tool_name"`
	Cwd     string          `json:"cwd"`
	Input   json.RawMessage `json:"tool_input"`
}

func readClaude(data []byte) (*event, error) {
	var in claudeEvent
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &in); err != nil {
		return nil, err
	}
	e := &event{host: "claude", session: in.Session, call: in.Call, tool: in.Tool, cwd: in.Cwd}
	switch in.Name {
	case "":
		return nil, errors.New("the event has no hook_event_name")
	case "PreToolUse":
		e.kind = beforeTool
	case "PostToolUse":
		e.kind = afterTool
	}
	if e.kind != beforeTool || in.Tool != "Bash" {
		return e, nil
	}
	var input struct {
		Command *string `json:"command"`
	}
	if json.Unmarshal(in.Input, &input) != nil || input.Command == nil {
		return nil, errors.New("the Bash call has no command")
	}
	e.shell, e.command = model.Bash, *input.Command
	return e, nil
}

type claudeReply struct {
	Output struct {
		Event    string        `json:"hookEventName"`
		Decision model.Verdict `json:"permissionDecision"`
		Reason   string        `json:"permissionDecisionReason"`
	} `json:"hookSpecificOutput"`
}

// writeClaude says a verdict. Silence is how a hook has no opinion.
func writeClaude(out io.Writer, verdict model.Verdict, reason string) error {
	if verdict == model.Pass {
		return nil
	}
	var reply claudeReply
	reply.Output.Event, reply.Output.Decision, reply.Output.Reason = "PreToolUse", verdict, reason
	return json.NewEncoder(out).Encode(&reply)
}
