package main

import (
	"fmt"
	"math"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"rein/analyze"
	"rein/analyze/ledger"
	"rein/internal/plain"
)

func init() {
	register(&cli.Command{
		Name:      "ledger",
		Usage:     "list the runs of agents, newest first",
		ArgsUsage: "[FILE...]",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "since", Usage: "only runs that ended from `WHEN` on: 2026-01-31, 2h, 7d"},
			&cli.StringFlag{Name: "until", Usage: "only runs that ended before `WHEN`"},
			&cli.BoolFlag{Name: "json", Usage: "print the records and their summary as JSON"},
		},
		Action: runLedger,
	})
}

func runLedger(c *cli.Context) error {
	logs, err := logsOf(c)
	if err != nil {
		return err
	}
	bounds := [2]int64{0, math.MaxInt64}
	for i, name := range [...]string{"since", "until"} {
		if !c.IsSet(name) {
			continue
		}
		at, err := analyze.ParseSince(c.String(name), time.Now())
		if err != nil {
			return fmt.Errorf("cannot use --%s %q: %w", name, c.String(name), err)
		}
		bounds[i] = at.UnixMilli()
	}
	var runs []*ledger.Run
	if err := reading(c, logs, func(logs analyze.Logs) (tally analyze.Tally, err error) {
		runs, tally, err = ledger.Read(logs, time.Now())
		return tally, err
	}); err != nil {
		return err
	}
	runs = ledger.Between(runs, bounds[0], bounds[1])
	summary := ledger.Summarize(runs)
	if c.Bool("json") {
		return verbatimJSON(c.App.Writer).Encode(struct {
			Total   int            `json:"total"`
			Records []*ledger.Run  `json:"records"`
			Summary ledger.Summary `json:"summary"`
		}{len(runs), runs, summary})
	}
	took := func(ms int64) time.Duration { return (time.Duration(ms) * time.Millisecond).Round(time.Second) }
	table := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ENDED\tTOOK\tHOW\tCALLS\tAPPROVALS\tTITLE")
	for _, run := range runs {
		fmt.Fprintf(table, "%s\t%v\t%s\t%d\t%d\t%s\n", time.UnixMilli(run.EndTime).Format(time.DateTime), took(run.Duration),
			plain.Line(run.EndReason), run.ToolCalls, run.ApprovalCount, plain.Line(run.Title))
	}
	fmt.Fprintf(table, "%s in %v: %d failed, %d interrupted; %v spent waiting for approval\n",
		counted(summary.Count, "run"), took(summary.DurationMs), summary.Failures, summary.Interrupted, took(summary.ApprovalWaitMs))
	return table.Flush()
}
