//go:build unix

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"rein/internal/testbin"
	"rein/internal/testterm"
)

// BenchmarkShim measures the time from Enter to a builtin's output in three
// shells, taken in turn: a bare one, a guarded one, and a bare one that runs
// /bin/true first. It reports medians, and the guard's delay over that of /bin/true.
func BenchmarkShim(b *testing.B) {
	for _, name := range []string{"bash-5.2", "bash-4.4"} {
		b.Run(name+"/plain", func(b *testing.B) { measureShim(b, name, `echo out''put`) })
		// A variable that bears on the verdict costs a second round.
		b.Run(name+"/variable", func(b *testing.B) { measureShim(b, name, `cd "$PWD"; echo out''put`) })
	}
}

func measureShim(b *testing.B, bash, line string) {
	shells := []*timedShell{
		startTimedShell(b, bash, "", line),
		startTimedShell(b, bash, `eval "$(rein init bash)"`, line),
		startTimedShell(b, bash, "", "/bin/true; "+line),
	}
	for b.Loop() {
		for _, shell := range shells {
			shell.times = append(shell.times, shell.enter())
		}
	}
	bare, guarded, forking := shells[0].median(), shells[1].median(), shells[2].median()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(bare, "bare-µs")
	b.ReportMetric(guarded, "guarded-µs")
	b.ReportMetric(forking, "true-µs")
	b.ReportMetric((guarded-bare)/(forking-bare), "added/true")
}

var (
	shimPrompt = regexp.MustCompile(`ready> `)
	shimEcho   = regexp.MustCompile(`out''put`)
	shimOutput = regexp.MustCompile(`output`)
)

type timedShell struct {
	*testterm.Terminal
	line  string
	times []time.Duration
}

func startTimedShell(b *testing.B, bash, bashrc, line string) *timedShell {
	home := b.TempDir()
	if err := os.WriteFile(filepath.Join(home, ".bashrc"), []byte("PS1='ready> '\n"+bashrc+"\n"), 0o600); err != nil {
		b.Fatal(err)
	}
	cmd := exec.Command(testbin.Need(b, bash), "-i")
	cmd.Dir = home
	cmd.Env = []string{"HOME=" + home, "TERM=xterm", "LANG=C.UTF-8", "PATH=" + testbin.Dir(b) + ":/usr/bin:/bin"}
	shell := &timedShell{Terminal: testterm.Start(b, cmd), line: line}
	shell.Await(shimPrompt)
	if bashrc != "" {
		shell.Type("rein doctor\r")
		shell.Expect("this shell is guarded")
		shell.Await(shimPrompt)
	}
	shell.enter()
	return shell
}

func (s *timedShell) enter() time.Duration {
	s.Type(s.line)
	s.Await(shimEcho)
	start := time.Now()
	s.Type("\r")
	s.Await(shimOutput)
	took := time.Since(start)
	s.Await(shimPrompt)
	return took
}

func (s *timedShell) median() float64 {
	slices.Sort(s.times)
	return float64(s.times[len(s.times)/2].Nanoseconds()) / 1000
}
