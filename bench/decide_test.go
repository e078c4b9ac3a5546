package bench

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"rein/hook"
	"rein/hook/bashlex"
	"rein/hook/facts"
	"rein/hook/lex"
	"rein/hook/model"
	"rein/hook/pwshlex"
	"rein/internal/paths"
	"rein/rules"
)

const typicalLine = `git log --oneline -n 20 -- "$HOME/project/src" | grep -v fixup | sort > recent.txt`

type sample struct{ name, line string }

// Long lines come at two sizes, to show that time grows in proportion.
var sizes = []struct {
	name  string
	bytes int
}{{"10KB", 10_000}, {"100KB", 100_000}}

func samples() []sample {
	list := []sample{{"short", "ls -la"}, {"typical", typicalLine}}
	for _, size := range sizes {
		fill := func(text string) string { return strings.Repeat(text, size.bytes/len(text)) }
		list = append(list,
			sample{size.name + "-commands", fill(typicalLine + "\n")},
			sample{size.name + "-words", "echo" + fill(` plain "quoted $HOME" 'single' *.go`)},
			sample{size.name + "-heredoc", "cat > notes.txt <<'END'\n" + fill("print('a line of a script')\n") + "END"})
	}
	return list
}

// idleHost lets a lexer run alone.
type idleHost struct{ budget lex.Budget }

func (*idleHost) Run(model.Command) string                  { return model.Hole }
func (*idleHost) Raise(string, string)                      {}
func (*idleHost) Unparsed(string, error)                    {}
func (*idleHost) Var(string, *lex.Script) (model.Var, bool) { return model.Var{}, false }
func (*idleHost) Definition(string) model.Definition        { return model.Definition{} }
func (*idleHost) Enter(string) lex.Status                   { return lex.Succeeded }
func (*idleHost) Locate(_, path string) string              { return path }
func (*idleHost) IsFile(string) bool                        { return false }
func (*idleHost) Stash(string) string                       { return "/dev/fd/63" }
func (*idleHost) Content(string, string) (string, bool)     { return "", false }
func (h *idleHost) Budget() *lex.Budget                     { return &h.budget }

func each(b *testing.B, list []sample, run func(line string)) {
	b.Helper()
	for _, s := range list {
		b.Run(s.name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(s.line)))
			for b.Loop() {
				run(s.line)
			}
		})
	}
}

func lexBash(line string) { bashlex.Lex(&lex.Script{Text: line, Dir: "/"}, &idleHost{}) }
func lexPwsh(line string) { pwshlex.Lex(&lex.Script{Text: line, Dir: "/"}, &idleHost{}) }

func BenchmarkLexBash(b *testing.B) { each(b, samples(), lexBash) }

const typicalPwsh = `Get-ChildItem "$HOME/project/src" -Recurse -Filter *.go | Select-String -Pattern fixup > recent.txt`

func pwshSamples() []sample {
	list := []sample{{"short", "gci -Force"}, {"typical", typicalPwsh}}
	for _, size := range sizes {
		fill := func(text string) string { return strings.Repeat(text, size.bytes/len(text)) }
		list = append(list,
			sample{size.name + "-commands", fill(typicalPwsh + "\n")},
			sample{size.name + "-words", "Write-Host" + fill(` plain "quoted $HOME" 'single' *.go`)},
			sample{size.name + "-herestring", "@'\n" + fill("print('a line of a script')\n") + "'@ > notes.txt"})
	}
	return list
}

func BenchmarkLexPowerShell(b *testing.B) { each(b, pwshSamples(), lexPwsh) }

// matcher returns a function that parses a command's options and finds its rules.
func matcher() func(line string) {
	var matches []rules.Match
	var command model.Command
	return func(line string) {
		command.Words = command.Words[:0]
		for word := range strings.FieldsSeq(line) {
			command.Words = append(command.Words, model.Word{Text: word})
		}
		matches = rules.NewCall(&command, model.Person, nil).Matches(matches[:0])
	}
}

func BenchmarkRules(b *testing.B) {
	each(b, []sample{
		{"ls", "ls -la"}, {"git", "git push --force origin main"}, {"cloud", "aws --region eu-west-1 s3api delete-bucket --bucket b"},
		{"unknown", "mytool --flag value"},
	}, matcher())
}

// BenchmarkTenTimesAsLong compares Decide on lines of 10 KB and 100 KB.
func BenchmarkTenTimesAsLong(b *testing.B) {
	for _, shell := range []struct {
		name model.Shell
		list []sample
	}{{model.Bash, samples()}, {model.Pwsh, pwshSamples()}} {
		const kinds = 3
		long, decide := shell.list[len(shell.list)-2*kinds:], decider(b, shell.name)
		for i, short := range long[:kinds] {
			b.Run(string(shell.name)+strings.TrimPrefix(short.name, "10KB"), func(b *testing.B) {
				// Ten of the short line leave as much garbage as one of the long.
				took := inTurn(b, timed(func() {
					for range 10 {
						decide(short.line)
					}
				}), timed(func() { decide(long[kinds+i].line) }))
				b.ReportMetric(10*took[1]/took[0], "long/short")
			})
		}
	}
}

func BenchmarkDecidePowerShell(b *testing.B) { each(b, pwshSamples(), decider(b, model.Pwsh)) }

// decider returns a function that judges a line in an empty project on the real disk.
func decider(b testing.TB, shell model.Shell) func(line string) {
	b.Helper()
	home := b.TempDir()
	project := home + "/project"
	if err := os.Mkdir(project, 0o700); err != nil {
		b.Fatal(err)
	}
	world, policy := facts.NewDisk(paths.Dirs{Home: home}), &rules.Policy{}
	request := model.Request{Shell: shell, Actor: model.Person, Cwd: project, Home: home, Workspace: facts.Workspace(project, home)}
	return func(line string) {
		request.Line = line
		hook.Decide(request, policy, world)
	}
}

func BenchmarkDecide(b *testing.B) { each(b, samples(), decider(b, model.Bash)) }

// BenchmarkDecideLines times each line of the file that REIN_BENCH_LINES names, such as a shell history.
func BenchmarkDecideLines(b *testing.B) {
	name := os.Getenv("REIN_BENCH_LINES")
	if name == "" {
		b.Skip("set REIN_BENCH_LINES to a file of commands, one on each line")
	}
	text, err := os.ReadFile(name)
	if err != nil {
		b.Fatal(err)
	}
	decide := decider(b, model.Bash)
	var times []time.Duration
	for b.Loop() {
		for line := range strings.Lines(string(text)) {
			start := time.Now()
			decide(line)
			times = append(times, time.Since(start))
		}
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "median-ns/line")
	b.ReportMetric(float64(times[len(times)*99/100]), "p99-ns/line")
}
