//go:build unix

package early

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rein/internal/testbin"
)

func TestAnswersFirstAndAsTheCommandWould(t *testing.T) {
	built, links := testbin.Dir(t), t.TempDir()
	for _, name := range []string{"rein", "rein-hook"} {
		if err := os.Symlink(filepath.Join(built, name), filepath.Join(links, name)); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{"", "/usr/bin:" + built, links + "/:" + built, ":/none:" + links} {
		run := func(args ...string) (script string, startedAll bool) {
			var trace strings.Builder
			command := exec.Command(filepath.Join(built, "rein"), args...)
			command.Env, command.Stderr = []string{"PATH=" + path, "GODEBUG=inittrace=1"}, &trace
			out, err := command.Output()
			if err != nil {
				t.Fatalf("%v: %s", err, &trace)
			}
			return string(out), strings.Contains(trace.String(), "init unicode @")
		}
		got, slow := run("init", "bash")
		want, wantSlow := run("init", "--", "bash")
		if slow || !wantSlow {
			t.Errorf("PATH=%s: the other packages started for the early answer: %v, and for the command: %v", path, slow, wantSlow)
		}
		if got != want {
			t.Errorf("PATH=%s: the scripts differ", path)
		}
	}
}
