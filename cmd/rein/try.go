package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rein/hook/model"
	"rein/internal/paths"
	"rein/internal/plain"
	"rein/internal/redact"
)

func init() {
	register(&cli.Command{
		Name:      "try",
		Usage:     "show what rein would have said about your shell history",
		ArgsUsage: "[FILE]",
		Description: "FILE is by default $HISTFILE or ~/.bash_history, or PSReadLine's history; - is standard input.\n" +
			"Each command is judged as if it were entered here and now. Nothing is run or recorded.",
		Flags: []cli.Flag{
			actorFlag(),
			&cli.StringFlag{Name: "shell", Usage: "read the history of `SHELL`: bash (the default) or pwsh"},
			&cli.BoolFlag{Name: "all", Usage: "list every stop, not only the first few of each rule"},
			&cli.BoolFlag{Name: "json", Usage: "print the counts and every stop as JSON"},
		},
		Action: runTry,
	})
}

// trial is what rein would have said about one history.
type trial struct {
	File     string                `json:"file"`
	Actor    model.Actor           `json:"actor"`
	Commands int                   `json:"commands"`
	Parsed   int                   `json:"parsed"`
	Verdicts map[model.Verdict]int `json:"verdicts"`
	Stops    []trialGroup          `json:"stops"`
}

// trialGroup is the stops of one rule.
type trialGroup struct {
	Rule     string        `json:"rule"`
	Verdict  model.Verdict `json:"verdict"`
	Reason   string        `json:"reason"`
	Count    int           `json:"count"`
	Commands []trialStop   `json:"commands"`
}

type trialStop struct {
	Line    int    `json:"line"`
	Command string `json:"command"`
}

func usualHistory(shell model.Shell) string {
	home := paths.Find().Home
	switch {
	case shell == model.Bash:
		return cmp.Or(os.Getenv("HISTFILE"), filepath.Join(home, ".bash_history"))
	case runtime.GOOS == "windows":
		return filepath.Join(os.Getenv("APPDATA"), `Microsoft\Windows\PowerShell\PSReadLine\ConsoleHost_history.txt`)
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), home+"/.local/share"), "powershell/PSReadLine/ConsoleHost_history.txt")
}

func runTry(c *cli.Context) error {
	if c.NArg() > 1 {
		return errors.New("try reads one file, and its options come first; see `rein try --help`")
	}
	judge, err := newDryJudge(c)
	if err != nil {
		return err
	}
	shell, err := shellNamed(c.String("shell"))
	if err != nil {
		return err
	}
	if !c.IsSet("shell") && strings.HasSuffix(c.Args().First(), "_history.txt") { // as PSReadLine names its files
		shell = model.Pwsh
	}
	t := trial{
		File:     cmp.Or(c.Args().First(), usualHistory(shell)),
		Actor:    judge.base.Actor,
		Verdicts: map[model.Verdict]int{model.Allow: 0, model.Pass: 0, model.Ask: 0, model.Deny: 0},
		Stops:    []trialGroup{},
	}
	entries, err := readHistoryFile(t.File, shell)
	if err != nil {
		return fmt.Errorf("cannot read the history: %w; name a file with `rein try FILE`", err)
	}
	for _, entry := range entries {
		t.add(entry, judge.judge(entry.text, shell).Decision)
	}
	slices.SortStableFunc(t.Stops, func(a, b trialGroup) int {
		return cmp.Or(b.Verdict.Rank()-a.Verdict.Rank(), b.Count-a.Count)
	})
	if c.Bool("json") {
		return verbatimJSON(os.Stdout).Encode(t)
	}
	_, err = io.WriteString(os.Stdout, t.text(c.Bool("all")))
	return err
}

func (t *trial) add(entry historyEntry, d model.Decision) {
	t.Commands++
	t.Verdicts[d.Verdict]++
	if d.Parsed {
		t.Parsed++
	}
	if !d.Verdict.Stops() {
		return
	}
	at := slices.IndexFunc(t.Stops, func(g trialGroup) bool { return g.Rule == d.Rule && g.Verdict == d.Verdict })
	if at < 0 {
		at = len(t.Stops)
		t.Stops = append(t.Stops, trialGroup{Rule: d.Rule, Verdict: d.Verdict, Reason: disclosed(d.Reason)})
	}
	group := &t.Stops[at]
	group.Count++
	group.Commands = append(group.Commands, trialStop{entry.line, redact.Text(entry.text)})
}

func (t *trial) text(all bool) string {
	const few = 5
	name := plain.Line(t.File)
	if t.File == "-" {
		name = "standard input"
	}
	if t.Commands == 0 {
		return "There are no commands in " + name + ".\n"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s in %s, judged as the %s's:\n\n", counted(t.Commands, "command"), name, t.Actor)
	count := func(label string, n int) {
		fmt.Fprintf(&out, "  %-7s%7d  %5.1f%%\n", label, n, 100*float64(n)/float64(t.Commands))
	}
	for _, verdict := range []model.Verdict{model.Allow, model.Pass, model.Ask, model.Deny} {
		count(string(verdict), t.Verdicts[verdict])
	}
	count("parsed", t.Parsed)
	if len(t.Stops) == 0 {
		out.WriteString("\nrein would have stopped nothing.\n")
	}
	for _, group := range t.Stops {
		fmt.Fprintf(&out, "\n%s %s (%d): %s\n", group.Verdict, plain.Line(group.Rule), group.Count, abridged(group.Reason, 200))
		listed := map[string]bool{}
		for _, stop := range group.Commands {
			if !all && len(listed) == few {
				break
			}
			if all || !listed[stop.Command] {
				listed[stop.Command] = true
				fmt.Fprintf(&out, "  %6d  %s\n", stop.Line, abridged(stop.Command, 200))
			}
		}
		if !all && group.Count > len(listed) {
			fmt.Fprintf(&out, "          and %d more, which --all lists\n", group.Count-len(listed))
		}
	}
	return out.String()
}
