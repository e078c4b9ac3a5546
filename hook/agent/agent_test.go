package agent

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rein/hook/model"
	"rein/internal/paths"
)

// host plays Claude Code in a scratch home with a project.
type host struct {
	t            *testing.T
	dirs         paths.Dirs
	cwd, session string
	options      Options
}

func newHost(t *testing.T) *host {
	t.Helper()
	home, _ := filepath.EvalSymlinks(t.TempDir())
	for _, folder := range []string{"project", "other"} {
		if err := os.Mkdir(filepath.Join(home, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return &host{t: t, dirs: paths.Dirs{Home: home, State: home + "/state"}, cwd: home + "/project", session: "../../one"}
}

func (h *host) send(event string) (model.Verdict, string) {
	h.t.Helper()
	var out bytes.Buffer
	if err := Handle(strings.NewReader(event), &out, h.dirs, h.options); err != nil {
		h.t.Fatal(err)
	}
	if out.Len() == 0 {
		return model.Pass, ""
	}
	var reply claudeReply
	if err := json.Unmarshal(out.Bytes(), &reply); err != nil || reply.Output.Event != "PreToolUse" {
		h.t.Fatalf("reply %q: %v", out.String(), err)
	}
	return reply.Output.Decision, reply.Output.Reason
}

func (h *host) bash(name, command string) (model.Verdict, string) {
	h.t.Helper()
	input, _ := json.Marshal(map[string]string{"command": command})
	event, _ := json.Marshal(claudeEvent{Name: name, Session: h.session, Call: "c1", Tool: "Bash", Cwd: h.cwd, Input: input})
	return h.send(string(event))
}

func (h *host) expect(command string, want model.Verdict) string {
	h.t.Helper()
	got, reason := h.bash("PreToolUse", command)
	if got != want {
		h.t.Errorf("%q: %s (%s), want %s", command, got, reason, want)
	}
	return reason
}

func TestVerdicts(t *testing.T) {
	h := newHost(t)
	h.expect("ls", model.Allow)
	h.expect("frobnicate", model.Pass)
	h.expect("npm publish", model.Ask)
	reason := h.expect("cat .env", model.Deny)
	for _, part := range []string{"secret.read", "/project/.env", "Safer:", "ask the user"} {
		if !strings.Contains(reason, part) {
			t.Errorf("the reason %q lacks %q", reason, part)
		}
	}
	h.options.GuardOnly = true
	h.expect("ls", model.Pass)
	h.expect("cat .env", model.Deny)
}

func TestWorkspaceIsFixedAtTheFirstEvent(t *testing.T) {
	h := newHost(t)
	h.expect("touch x", model.Allow)
	h.cwd = h.dirs.Home + "/other"
	h.expect("touch x", model.Pass)
	h.session = "two"
	h.expect("touch x", model.Allow)
}

func TestNoAllowWithoutAJournal(t *testing.T) {
	h := newHost(t)
	if err := os.WriteFile(h.dirs.State, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	h.expect("ls", model.Pass)
	h.expect("cat .env", model.Deny)
}

func TestToolResultIsRecordedInSilence(t *testing.T) {
	h := newHost(t)
	if got, _ := h.bash("PostToolUse", "cat .env"); got != model.Pass {
		t.Errorf("replied %s", got)
	}
	files, _ := filepath.Glob(h.dirs.State + "/decisions/*.jsonl")
	if len(files) != 1 {
		t.Fatalf("journal files: %v", files)
	}
	if text, _ := os.ReadFile(files[0]); !bytes.Contains(text, []byte(`"event":"tool-result"`)) {
		t.Errorf("journal: %s", text)
	}
}

func TestAnUnreadableCallIsRefused(t *testing.T) {
	h := newHost(t)
	for _, event := range []string{"", "{", "[]", "{}", `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":7}}`} {
		if got, reason := h.send(event); got != model.Deny || reason == "" {
			t.Errorf("%q: %s %q", event, got, reason)
		}
	}
}
