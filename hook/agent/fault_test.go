package agent

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestWithoutItsStateReinStillGuards(t *testing.T) {
	h := newHost(t, "dsh")
	h.write("state", "")
	h.expect("ls", pass)
	h.expect("npm publish", ask)
	h.expect("cat .env", deny)
	if !LastCalls(h.dirs)["dsh"].Unrecorded {
		t.Error("no trace was left")
	}
	h.name = "codex"
	if reason := h.expect("npm publish", deny); approveID.MatchString(reason) {
		t.Errorf("an approval that cannot be given is offered: %s", reason)
	}
}

func TestNoAllowUnderABrokenConfiguration(t *testing.T) {
	h := newHost(t, "claude")
	h.write("config.yaml", "deny: [")
	h.expect("ls", pass)
}

func TestCorruptStateIsNotFatal(t *testing.T) {
	h := newHost(t, "cursor")
	h.expect("ls", allow)
	h.expect("npm publish", deny)
	h.must(filepath.WalkDir(h.dirs.State, func(name string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.WriteFile(name, []byte("{\x00"), 0o600)
	}))
	h.expect("touch a", allow)
	h.approve(h.expect("npm publish", deny))
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("broken") }

func TestABrokenEventBlocksOnlyATool(t *testing.T) {
	h := newHost(t, "claude")
	huge := strings.Repeat("x", maxEventBytes)
	for _, c := range []struct {
		text    string
		refused bool
	}{
		{"", true}, {"{", true}, {"[]", true}, {"{}", true}, {"null", true},
		{`{"hook_event_name":"BeforeTool","tool_input":{"command":"`, true},
		{`{"tool_input":{"hook_event_name":"Stop","prompt":"` + huge + `"},"hook_event_name":"PreToolUse"}`, true},
		{`{"hook_event_name":"Stop",`, false},
		{`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":"` + huge + `"}`, false},
		{`{"prompt":"` + huge + `","hook_event_name":"beforeSubmitPrompt"}`, false},
	} {
		var out strings.Builder
		if err := Handle(strings.NewReader(c.text), &out, h.dirs, Options{}); (err != nil) != c.refused || out.Len() > 0 {
			t.Errorf("%.70s: %v, printed %q", c.text, err, out.String())
		}
	}
	if err := Handle(panicking{}, io.Discard, h.dirs, Options{}); err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("after a panic: %v", err)
	}
}

func TestTheWatchdogRefuses(t *testing.T) {
	silent, end := io.Pipe()
	defer end.Close()
	if err := handleWithin(time.Millisecond, silent, io.Discard, newHost(t, "claude").dirs, Options{}); err == nil {
		t.Error("a call that never came was not refused")
	}
}

func FuzzPayload(f *testing.F) {
	for _, p := range recordedPayloads(f) {
		f.Add([]byte(p.Stdin))
	}
	f.Add([]byte("\uFEFF" + `{"hook_event_name":"preToolUse","tool_name":"Grep","tool_input":{"glob":"*.{a,b}"},"workspace_roots":["/w"]}` + "\r\n"))
	h := newHost(f, "claude")
	h.write("config.yaml", "keepCopies: false")
	f.Fuzz(func(t *testing.T, data []byte) {
		var out bytes.Buffer
		err := Handle(bytes.NewReader(data), &out, h.dirs, Options{})
		if err != nil && (out.Len() > 0 || strings.Contains(err.Error(), "it failed")) || out.Len() > 0 && !json.Valid(out.Bytes()) {
			t.Errorf("printed %q, with %v", out.String(), err)
		}
	})
}
