package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"rein/analyze/pairs"
	"rein/internal/plain"
)

const (
	maxDaysInText  = 14
	maxPairsInText = 5
)

// WriteText writes the report for a terminal.
func (r *Report) WriteText(out io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%d records, %d calls\n", r.Records, r.Verdicts.Total())
	writeRows(&text, "day", append(r.Days[max(len(r.Days)-maxDaysInText, 0):len(r.Days):len(r.Days)], Row{"all days", r.Verdicts}))
	writeRows(&text, "category", r.Categories)

	l := r.Latency
	fmt.Fprintf(&text, "\nReviews: %d settled, %d aborted\n", l.Settled, l.Aborted)
	if l.Settled > 0 {
		fmt.Fprintf(&text, "  settled ones took %d to %d ms; median %d, 95th percentile %d\n", l.MinMs, l.MaxMs, l.MedianMs, l.P95Ms)
	}
	fmt.Fprintf(&text, "\nAllowed and then rejected: %d\n", r.Pairs.Count)
	for _, pair := range r.Pairs.Latest[:min(len(r.Pairs.Latest), maxPairsInText)] {
		text.WriteString(PairText(&pair))
	}
	fmt.Fprintf(&text, "\nRules that are always overruled: %d\n", len(r.Overruled))
	for _, q := range r.Overruled {
		fmt.Fprintf(&text, "\n%s, %d times for the actor %s. To quiet it:\n%s\n", plain.Line(q.Rule), q.Yeses, plain.Line(string(q.Actor)), plain.Text(q.Snippet))
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func writeRows(text *strings.Builder, title string, rows []Row) {
	table := tabwriter.NewWriter(text, 8, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "\n%s\tallow\tpass\task\tdeny\t\n", title)
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t\n", plain.Line(row.Name), row.Allow, row.Pass, row.Ask, row.Deny)
	}
	_ = table.Flush() // a Builder takes everything
}

// PairText shows a pair in a few lines that are safe to print.
func PairText(pair *pairs.Explained) string {
	side := func(label string, s *pairs.Side) string {
		return plain.Line(fmt.Sprintf("  %-8s %s %s (%s) %.200s", label, s.At, s.Verdict, cmp.Or(s.Source, s.CallID, "-"), cmp.Or(s.Rule, s.Reason))) + "\n"
	}
	text := "\n" + plain.Line(fmt.Sprintf("%s in %s, %v apart: %s", pair.Rejected.Tool, pair.Rejected.SessionID, pair.Gap(), pair.Cause)) + "\n" +
		side("allowed", &pair.Allowed) + side("rejected", &pair.Rejected)
	if pair.Diff != "" {
		text += plain.Line(fmt.Sprintf("  command  %.500s", pair.Diff)) + "\n"
	}
	return text
}
