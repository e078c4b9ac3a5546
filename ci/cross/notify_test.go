//go:build cross && linux

package cross

import (
	"os"
	"strings"
	"testing"
	"time"
)

// The command waits for a file that is made only after the hook has answered and its output has closed.
// It shows what it read by having `rein check` judge the event's command.
func (w *windows) notify(t *testing.T) {
	p := w.project(t, "Notify", map[string]string{
		"tell me.cmd": "@echo off\r\n:wait\r\nif not exist C:\\Work\\Notify\\go goto wait\r\nrein.exe check --batch > C:\\Work\\Notify\\event\r\n",
	})
	check(t, os.MkdirAll(w.unix(p.state), 0o700))
	check(t, os.WriteFile(w.unix(p.state+`\config.yaml`), []byte(`notify: 'call "C:\Work\Notify\tell me.cmd"'`), 0o600))
	hook := p.command(programs+`\rein-hook.exe`, "agent")
	hook.Stdin = strings.NewReader(event("PreToolUse", p.dir, "Bash", "npm publish", 1))
	// Wine gives every descendant its own standard error, whatever handles Windows would pass, so that is no pipe here.
	var answer strings.Builder
	hook.Stdout = &answer
	err := hook.Run()
	p.write("go", "")
	check(t, err)
	contains(t, answer.String(), `"ask"`)
	for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		if told, _ := os.ReadFile(p.file("event")); strings.Contains(string(told), `"category":"publish"`) {
			return
		} else if time.Since(start) > 15*time.Second {
			t.Fatalf("the command got %q\n%s", told, p.rein("notify", "--test"))
		}
	}
}
