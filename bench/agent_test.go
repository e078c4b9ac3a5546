package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rein/internal/testbin"
)

// BenchmarkAgentCall times whole processes, journal included: the hook on routine calls, in turn with an empty Go program.
func BenchmarkAgentCall(b *testing.B) {
	hook, home := filepath.Join(testbin.Dir(b), "rein-hook"), b.TempDir()
	empty, project := home+"/empty", home+"/project"
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", empty, "./testdata/empty")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	if err := os.MkdirAll(project+"/.git", 0o700); err != nil {
		b.Fatal(err)
	}
	call := func(program, event string) (time.Duration, []byte) {
		command := exec.Command(program, "agent")
		command.Env, command.Dir, command.Stdin = []string{"HOME=" + home}, project, strings.NewReader(event)
		start := time.Now()
		reply, err := command.Output()
		if err != nil {
			b.Fatal(err)
		}
		return time.Since(start), reply
	}
	for _, s := range []sample{
		{"ls", "ls -la"}, {"git", "git status --short"}, {"pipeline", "nl -ba src/app.py | sed -n '10,40p'"}, {"test", "python -m pytest -q tests"},
	} {
		event := fmt.Sprintf(`{"session_id":"s","cwd":%q,"hook_event_name":"PreToolUse","permission_mode":"default",`+
			`"tool_name":"Bash","tool_use_id":"c","tool_input":{"command":%q}}`, project, s.line)
		b.Run(s.name, func(b *testing.B) {
			var hooks, empties []time.Duration
			for b.Loop() {
				took, reply := call(hook, event)
				if !bytes.Contains(reply, []byte(`"allow"`)) {
					b.Fatalf("the call is not routine: %s", reply)
				}
				base, _ := call(empty, event)
				hooks, empties = append(hooks, took), append(empties, base)
			}
			slices.Sort(hooks)
			slices.Sort(empties)
			took, base := hooks[len(hooks)/2], empties[len(empties)/2]
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(took.Microseconds()), "hook-µs")
			b.ReportMetric(float64(base.Microseconds()), "empty-µs")
			b.ReportMetric(float64(took)/float64(base), "hook/empty")
		})
	}
}
