package agent

import (
	"strings"
	"testing"
)

func TestAMistakeIsToldOnceInASession(t *testing.T) {
	for _, name := range []string{"claude", "codex", "gemini"} {
		h := newHost(t, name)
		told := func(command string) bool {
			event := map[string]string{"claude": "PreToolUse", "codex": "PreToolUse", "gemini": "BeforeTool"}[name]
			reply := h.send(event, fields{"tool_name": h.shellTool(), "tool_input": fields{"command": command}})
			if verdict, _ := h.understand(reply); (verdict == deny) != (command == "shipit") {
				t.Errorf("%s, %s: %s", name, command, reply)
			}
			return strings.Contains(reply, `"systemMessage":"rein: `) && strings.Contains(reply, "unknown key")
		}
		h.write("config.yaml", "deny: [^shipit]\nalow: []")
		if !told("ls") || told("ls") || told("shipit") {
			t.Errorf("%s is not told just once", name)
		}
		if h.session = "two"; !told("shipit") {
			t.Errorf("%s's next session is not told", name)
		}
		if h.write("config.yaml", "deny: [^shipit]\nrulez: []"); !told("ls") {
			t.Errorf("%s is not told of another mistake", name)
		}
	}
}

func TestAHostWithNoMessagesIsToldWithARefusal(t *testing.T) {
	for _, name := range []string{"cursor", "dsh"} {
		h := newHost(t, name)
		h.write("config.yaml", "deny: [^shipit]\nalow: []")
		h.expect("ls", pass)
		if first, second := h.expect("shipit", deny), h.expect("shipit now", deny); !strings.Contains(first, "unknown key") || strings.Contains(second, "unknown key") {
			t.Errorf("%s got %q, then %q", name, first, second)
		}
	}
}
