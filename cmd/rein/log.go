package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"rein/analyze"
	"rein/internal/paths"
	"rein/internal/plain"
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
			&cli.BoolFlag{Name: "json", Usage: "print the whole records, as one JSON array"},
		},
		Action: runLog,
	})
}

func runLog(c *cli.Context) error {
	filter, last, err := logSelection(c)
	if err != nil {
		return err
	}
	out := logPrinter{out: bufio.NewWriter(c.App.Writer), json: c.Bool("json")}
	var tail []*analyze.Entry
	reader := analyze.Reader{Visit: func(entry *analyze.Entry) error {
		if !filter.Match(entry) {
			return nil
		}
		if last == 0 {
			return out.print(entry)
		}
		if tail = append(tail, entry); len(tail) > last {
			tail = tail[1:]
		}
		return nil
	}}
	if err := readLogs(&reader, append(c.StringSlice("file"), c.Args().Slice()...)); err != nil {
		return errors.Join(err, out.out.Flush())
	}
	for _, entry := range tail {
		if err := out.print(entry); err != nil {
			return err
		}
	}
	err = out.finish(&reader)
	warnOfSkips(c.App.ErrWriter, &reader)
	return err
}

// logSelection reads the filters. A last of 0 means all.
func logSelection(c *cli.Context) (filter analyze.Filter, last int, err error) {
	for _, arg := range c.Args().Slice() {
		if strings.HasPrefix(arg, "--") {
			return filter, 0, fmt.Errorf("%s comes after a file; put the options first", arg)
		}
	}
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
	if c.IsSet("last") {
		if last, err = strconv.Atoi(c.String("last")); err != nil || last < 1 {
			return filter, 0, fmt.Errorf("cannot use --last %q: give a whole number, 1 or more", c.String("last"))
		}
	}
	return filter, last, nil
}

// readLogs reads the files, or the journal if there are none.
func readLogs(reader *analyze.Reader, files []string) error {
	if len(files) == 0 {
		state := paths.Find().State
		if state == "" {
			return paths.ErrNoHome
		}
		return reader.ReadJournal(state)
	}
	for _, file := range files {
		if err := reader.ReadFile(file); err != nil {
			return err
		}
	}
	return nil
}

func warnOfSkips(w io.Writer, reader *analyze.Reader) {
	for _, skips := range []analyze.Skips{reader.Bad, reader.Long} {
		switch {
		case skips.Count == 1:
			fmt.Fprintf(w, "rein: skipped %s\n", plain.Line(skips.First))
		case skips.Count > 1:
			fmt.Fprintf(w, "rein: skipped %d lines, first %s\n", skips.Count, plain.Line(skips.First))
		}
	}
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

func (p *logPrinter) finish(reader *analyze.Reader) error {
	switch {
	case p.json && p.shown == 0:
		fmt.Fprintln(p.out, "[]")
	case p.json:
		fmt.Fprintln(p.out, "\n]")
	case reader.Skipped() == 0:
		fmt.Fprintf(p.out, "%d/%d audit records\n", p.shown, reader.Records)
	default:
		fmt.Fprintf(p.out, "%d/%d audit records (bad lines skipped: %d)\n", p.shown, reader.Records, reader.Skipped())
	}
	return p.out.Flush()
}
