package main

import (
	"bufio"
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"rein/analyze"
	"rein/internal/journal"
)

func init() {
	register(&cli.Command{
		Name:        "log",
		Usage:       "show what rein decided",
		ArgsUsage:   "[FILE...]",
		Description: "Prints the journal, or the given files, oldest record first. A record must match every filter.",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "last", Aliases: []string{"n"}, Usage: "only the last `N` records that match"},
			&cli.StringFlag{Name: "tool", Usage: "only records of the tool `NAME`"},
			&cli.StringFlag{Name: "session", Usage: "only records of the session `ID`"},
			&cli.StringFlag{Name: "source", Usage: "only records settled by `SOURCE`, such as human-deny"},
			&cli.StringFlag{Name: "since", Usage: "only records from `WHEN` on: 2026-01-31, 14:30, 2h, 7d, yesterday"},
			&cli.StringSliceFlag{Name: "file", Usage: "read `FILE` in place of the journal"},
			&cli.BoolFlag{Name: "audit", Usage: "also the records from before the history was cleared"},
			&cli.BoolFlag{Name: "clear", Usage: "empty the history; the audit keeps everything"},
			&cli.BoolFlag{Name: "json", Usage: "print the whole records, as one JSON array"},
		},
		Action: runLog,
	})
}

func runLog(c *cli.Context) error {
	logs, err := logsOf(c)
	if err != nil {
		return err
	}
	filter, last, err := logSelection(c)
	if err != nil {
		return err
	}
	if c.Bool("clear") {
		return clearHistory(c, logs)
	}
	cleared := 0
	if len(logs.Files) == 0 && !c.Bool("audit") {
		if cleared, _, err = history(logs); err != nil {
			return err
		}
	}
	out := logPrinter{out: bufio.NewWriter(c.App.Writer), json: c.Bool("json")}
	var tail []analyze.Entry
	tally, err := logs.Read(func(entry *analyze.Entry) error {
		if cleared--; cleared >= 0 || !filter.Match(entry) {
			return nil
		}
		if last == 0 {
			return out.print(entry)
		}
		tail = append(tail[max(len(tail)-last+1, 0):], *entry)
		return nil
	})
	for i := 0; i < len(tail) && err == nil; i++ {
		err = out.print(&tail[i])
	}
	if err != nil {
		return errors.Join(err, out.out.Flush())
	}
	err = out.finish(&tally)
	warnOfSkips(c.App.ErrWriter, &tally)
	return err
}

// history returns how many records there are up to the last tombstone, and after it.
func history(logs analyze.Logs) (before, after int, err error) {
	_, err = logs.Read(func(entry *analyze.Entry) error {
		if after++; entry.Event == journal.Clear {
			before, after = before+after, 0
		}
		return nil
	})
	return before, after, err
}

func clearHistory(c *cli.Context, logs analyze.Logs) error {
	if len(logs.Files) > 0 || len(c.LocalFlagNames()) > 1 {
		return errors.New("--clear empties the history of rein's own journal, and takes no file or filter")
	}
	_, count, err := history(logs)
	if err == nil {
		err = journal.Append(logs.State, &journal.Record{Event: journal.Clear, Detail: counted(count, "record") + " cleared"})
	}
	if err == nil {
		fmt.Fprintf(c.App.Writer, "Cleared %s from the history. `rein log --audit` still shows every record.\n", counted(count, "record"))
	}
	return err
}

// logSelection reads the filters. A last of 0 means all.
func logSelection(c *cli.Context) (filter analyze.Filter, last int, err error) {
	for _, name := range []string{"tool", "session", "source"} {
		if c.IsSet(name) && c.String(name) == "" {
			return filter, 0, fmt.Errorf("--%s is empty; give it a value, or leave it out", name)
		}
	}
	filter = analyze.Filter{Tool: c.String("tool"), Session: c.String("session"), Source: c.String("source")}
	if c.IsSet("since") {
		if filter.Since, err = analyze.ParseSince(c.String("since"), time.Now()); err != nil {
			return filter, 0, fmt.Errorf("cannot use --since %q: %w", c.String("since"), err)
		}
	}
	last, err = wholeNumber(c, "last")
	return filter, last, err
}

type logPrinter struct {
	out   *bufio.Writer
	json  bool
	shown int
}

func (p *logPrinter) print(entry *analyze.Entry) (err error) {
	switch p.shown++; {
	case !p.json:
		_, err = fmt.Fprintln(p.out, entry.Text())
	case p.shown == 1:
		_, err = fmt.Fprint(p.out, "[\n", entry.IndentedJSON())
	default:
		_, err = fmt.Fprint(p.out, ",\n", entry.IndentedJSON())
	}
	return err
}

func (p *logPrinter) finish(tally *analyze.Tally) error {
	switch {
	case p.json && p.shown == 0:
		fmt.Fprintln(p.out, "[]")
	case p.json:
		fmt.Fprintln(p.out, "\n]")
	case tally.Skipped() == 0:
		fmt.Fprintf(p.out, "%d/%d audit records\n", p.shown, tally.Records)
	default:
		fmt.Fprintf(p.out, "%d/%d audit records (bad lines skipped: %d)\n", p.shown, tally.Records, tally.Skipped())
	}
	return p.out.Flush()
}
