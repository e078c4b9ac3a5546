package journal

import (
	"bytes"
	"encoding/json"
	"strconv"

	"rein/hook/model"
)

// encoder writes what encoding/json would. That takes longer to learn the shape of a Record than the hook takes to
// judge a line, so here it is left only the parts that most records lack.
type encoder struct {
	bytes.Buffer
	err error
}

func (e *encoder) record(r *Record) {
	e.WriteString(`{"schemaVersion":` + strconv.Itoa(r.SchemaVersion))
	e.key("id").quote(r.ID)
	e.key("at").quote(r.At.String())
	e.key("event").quote(string(r.Event))
	e.texts("host", r.Host, "sessionId", r.SessionID, "callId", r.CallID, "actor", string(r.Actor), "tool", r.Tool,
		"shell", string(r.Shell), "cwd", r.Cwd, "command", r.Command, "verdict", string(r.Verdict), "outcome", string(r.Outcome),
		"source", r.Source, "rule", r.Rule, "category", string(r.Category), "categoryDecision", string(r.CategoryDecision),
		"mode", r.Mode, "risk", string(r.Risk), "reason", r.Reason, "detail", r.Detail, "undo", r.Undo, "approval", r.Approval)
	if r.Review != (Review{}) {
		rare(e.key("review"), r.Review)
	}
	e.texts("model", r.Model, "title", r.Title)
	e.flag("failed", r.Failed)
	e.texts("error", r.Error, "cause", r.Cause, "policyHash", r.PolicyHash)
	if r.Timings != (Timings{}) {
		e.key("timings").WriteByte('{')
		e.number("decideUs", r.Timings.DecideMicros)
		e.number("waitMs", r.Timings.WaitMillis)
		e.WriteByte('}')
	}
	if len(r.Commands) > 0 {
		list(e.key("commands"), r.Commands, e.command)
	}
	if f := &r.Facts; f.Workspace != "" || f.Vars != nil || f.Links != nil || f.Kinds != nil || f.Stakes != nil {
		e.key("facts").facts(f)
	}
	e.flag("cut", r.Cut)
	e.WriteByte('}')
}

func (e *encoder) command(c Command) {
	e.WriteByte('{')
	list(e.key("argv"), c.Argv, e.quote)
	e.texts("dir", c.Dir)
	e.flag("remote", c.Remote)
	if len(c.Rules) > 0 {
		list(e.key("rules"), c.Rules, e.quote)
	}
	if len(c.Effects) > 0 {
		list(e.key("effects"), c.Effects, e.effect)
	}
	e.WriteByte('}')
}

func (e *encoder) effect(effect model.Effect) {
	e.WriteByte('{')
	e.key("op").quote(string(effect.Op))
	e.key("place").quote(string(effect.Place))
	e.key("path").quote(effect.Path)
	e.texts("via", effect.Via, "pattern", effect.Pattern)
	if len(effect.Find) > 0 {
		list(e.key("find"), effect.Find, e.quote)
	}
	e.flag("recursive", effect.Recursive)
	e.WriteByte('}')
}

func (e *encoder) facts(f *model.Facts) {
	e.WriteByte('{')
	e.texts("workspace", f.Workspace)
	if len(f.Vars) > 0 {
		rare(e.key("vars"), f.Vars)
	}
	if len(f.Links) > 0 {
		rare(e.key("links"), f.Links)
	}
	if len(f.Kinds) > 0 {
		rare(e.key("kinds"), f.Kinds)
	}
	if len(f.Stakes) > 0 {
		rare(e.key("stakes"), f.Stakes)
	}
	e.WriteByte('}')
}

func (e *encoder) key(name string) *encoder {
	if e.Bytes()[e.Len()-1] != '{' {
		e.WriteByte(',')
	}
	e.quote(name)
	e.WriteByte(':')
	return e
}

// texts takes names and values in turn, and leaves out the empty ones.
func (e *encoder) texts(members ...string) {
	for i := 0; i < len(members); i += 2 {
		if members[i+1] != "" {
			e.key(members[i]).quote(members[i+1])
		}
	}
}

func (e *encoder) flag(name string, on bool) {
	if on {
		e.key(name).WriteString("true")
	}
}

func (e *encoder) number(name string, value int64) {
	if value != 0 {
		e.key(name).WriteString(strconv.FormatInt(value, 10))
	}
}

func (e *encoder) quote(text string) {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			rare(e, text)
			return
		}
	}
	e.WriteByte('"')
	e.WriteString(text)
	e.WriteByte('"')
}

func list[T any](e *encoder, items []T, write func(T)) {
	if items == nil {
		e.WriteString("null")
		return
	}
	e.WriteByte('[')
	for i, item := range items {
		if i > 0 {
			e.WriteByte(',')
		}
		write(item)
	}
	e.WriteByte(']')
}

// rare has encoding/json write a value.
func rare(e *encoder, value any) {
	general := json.NewEncoder(&e.Buffer)
	general.SetEscapeHTML(false) // so that grep finds && and >
	if err := general.Encode(value); err != nil {
		e.err = err
		return
	}
	e.Truncate(e.Len() - len("\n"))
}
