//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rein/internal/journal"
)

// BenchmarkLargeSetup compares a line in a large setup with the same in a new one, for an agent and in bash.
func BenchmarkLargeSetup(b *testing.B) {
	for _, setup := range []struct {
		name string
		make func(b *testing.B, home string)
	}{
		{"rules-of-many-programs", thousandRules("tool%d")},
		{"rules-of-the-line's-programs", thousandRules("git, echo")},
		{"journal", yearOfJournal},
	} {
		for _, way := range []struct {
			name  string
			start func(b *testing.B, home string) contender
		}{
			{"agent", func(b *testing.B, home string) contender { return hookCall(b, home, "git status --short") }},
			{"bash", func(b *testing.B, home string) contender {
				return entering(b, bashes[0], home, guardLine, `echo out''put`)
			}},
		} {
			b.Run(setup.name+"/"+way.name, func(b *testing.B) {
				large := b.TempDir()
				setup.make(b, large)
				took := inTurn(b, way.start(b, b.TempDir()), way.start(b, large))
				b.ReportMetric(took[1], "large-µs")
				b.ReportMetric(took[1]/took[0], "large/small")
			})
		}
	}
}

// thousandRules takes their programs, where %d is a rule's number.
func thousandRules(programs string) func(b *testing.B, home string) {
	return func(b *testing.B, home string) {
		var text strings.Builder
		text.WriteString("rules:\n")
		for i := range 1000 {
			fmt.Fprintf(&text, "  - id: mine.%d\n    programs: [%s]\n    when: flag(\"--wipe-%[1]d\") || arg(0) == \"wipe-%[1]d\"\n"+
				"    verdict: ask\n    reason: wipes store %[1]d\n", i, strings.ReplaceAll(programs, "%d", fmt.Sprint(i)))
		}
		name, earlier := home+"/.config/rein/config.yaml", time.Now().Add(-time.Hour)
		writeFile(b, name, text.String())
		must(b, os.Chtimes(name, earlier, earlier)) // a file that has only just changed is read at each line
	}
}

// yearOfJournal writes 1,000 records for each day. They are not rotated, since today's file is there already.
func yearOfJournal(b *testing.B, home string) {
	for days := range 366 {
		at := journal.Time{Time: time.Now().AddDate(0, 0, -days)}
		record := fmt.Sprintf(`{"schemaVersion":1,"id":"0","at":%q,"event":"decision","command":"ls -la","verdict":"allow"}`+"\n", at)
		writeFile(b, journal.DayFile(home+"/.local/state/rein", journal.DayOf(at.Time)), strings.Repeat(record, 1000))
	}
}

func writeFile(b *testing.B, name, text string) {
	must(b, os.MkdirAll(filepath.Dir(name), 0o700))
	must(b, os.WriteFile(name, []byte(text), 0o600))
}
