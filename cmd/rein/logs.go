package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"rein/analyze"
	"rein/internal/paths"
	"rein/internal/plain"
)

// A job shows its progress once it has read this much.
const quietBytes = 16 << 20

// logsOf returns the logs that a command names, or else the journal. As with other tools, options may follow the files.
func logsOf(c *cli.Context) (analyze.Logs, error) {
	logs := analyze.Logs{State: paths.Find().State}
	for args := c.Args().Slice(); len(args) > 0; args = args[1:] {
		if _, missing := os.Lstat(args[0]); missing == nil || len(args[0]) < 2 || args[0][0] != '-' {
			logs.Files = append(logs.Files, args[0])
			continue
		}
		given, value, attached := strings.Cut(args[0], "=")
		at := slices.IndexFunc(c.Command.Flags, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), strings.TrimLeft(given, "-")) })
		if at < 0 || c.Command.Flags[at] == cli.HelpFlag {
			return logs, usageError(c, fmt.Errorf("cannot use %s here", given), false)
		}
		name := c.Command.Flags[at].Names()[0]
		switch _, isSwitch := c.Value(name).(bool); {
		case attached:
		case isSwitch:
			value = "true"
		case len(args) > 1:
			args, value = args[1:], args[1]
		default:
			return logs, usageError(c, fmt.Errorf("%s needs a value", given), false)
		}
		if err := c.Set(name, value); err != nil {
			return logs, usageError(c, fmt.Errorf("cannot use %s %q: %w", given, value, err), false)
		}
	}
	logs.Files = slices.Concat(c.StringSlice("file"), logs.Files)
	return logs, nil
}

// progress shows on a terminal how much of the logs has been read.
type progress struct {
	job  string
	read int
	bar  *progressbar.ProgressBar
}

func (p *progress) Write(data []byte) (int, error) {
	if p.read += len(data); p.bar == nil && p.read > quietBytes {
		p.bar = progressbar.NewOptions64(-1, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(p.job),
			progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSpinnerType(14),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	if p.bar != nil {
		_ = p.bar.Set(p.read) // a job does not fail with its bar
	}
	return len(data), nil
}

// reading runs a job on the logs, with its progress shown, and then names the lines that it skipped.
func reading(c *cli.Context, logs analyze.Logs, job func(analyze.Logs) (analyze.Tally, error)) error {
	shown := &progress{job: c.Command.Name}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		logs.Progress = shown
	}
	tally, err := job(logs)
	if shown.bar != nil {
		_ = shown.bar.Finish()
	}
	if err == nil {
		warnOfSkips(c.App.ErrWriter, &tally)
	}
	return err
}

func warnOfSkips(w io.Writer, tally *analyze.Tally) {
	for _, skips := range []analyze.Skips{tally.Bad, tally.Long} {
		switch {
		case skips.Count == 1:
			fmt.Fprintf(w, "rein: skipped %s\n", plain.Line(skips.First))
		case skips.Count > 1:
			fmt.Fprintf(w, "rein: skipped %d lines, first %s\n", skips.Count, plain.Line(skips.First))
		}
	}
}

// wholeNumber reads a flag that counts something. It is 0 if the flag is not given.
func wholeNumber(c *cli.Context, name string) (int, error) {
	n, err := strconv.Atoi(c.String(name))
	if c.IsSet(name) && (err != nil || n < 1) {
		return 0, fmt.Errorf("cannot use --%s %q: give a whole number, 1 or more", name, c.String(name))
	}
	return n, nil
}
