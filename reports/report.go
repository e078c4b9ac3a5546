// Package reports renders what the journal says: as text, as JSON, as one HTML page, and over a read-only HTTP API.
package reports

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"rein/analyze"
	"rein/analyze/pairs"
	"rein/hook/model"
	"rein/internal/journal"
)

const maxPairsShown = 20

// Report sums up some logs.
type Report struct {
	At      string `json:"at"`
	Records int    `json:"records"`
	Skipped int    `json:"skipped"`
	// Verdicts counts each call once, by the first verdict on it.
	Verdicts   Counts     `json:"verdicts"`
	Days       []Row      `json:"days"`
	Categories []Row      `json:"categories"`
	Pairs      Pairs      `json:"pairs"`
	Latency    Latency    `json:"reviewerLatency"`
	Overruled  []*Quieter `json:"overruled"`
}

// Counts holds a number for each verdict.
type Counts struct {
	Allow int `json:"allow"`
	Pass  int `json:"pass"`
	Ask   int `json:"ask"`
	Deny  int `json:"deny"`
}

// Total is the number of calls.
func (c Counts) Total() int { return c.Allow + c.Pass + c.Ask + c.Deny }

func (c *Counts) add(verdict model.Verdict) {
	*[...]*int{&c.Pass, &c.Allow, &c.Pass, &c.Ask, &c.Deny}[verdict.Rank()]++
}

// Row is the counts of one day or category.
type Row struct {
	Name string `json:"name"`
	Counts
}

// Pairs counts the contradictions, and shows the latest.
type Pairs struct {
	Count  int               `json:"count"`
	Latest []pairs.Explained `json:"latest"`
}

// Latency describes the reviews that were settled. An aborted one took as long as rein would wait, so it is only counted.
type Latency struct {
	Settled  int   `json:"settled"`
	Aborted  int   `json:"aborted"`
	MinMs    int64 `json:"minMs"`
	MedianMs int64 `json:"medianMs"`
	P95Ms    int64 `json:"p95Ms"`
	MaxMs    int64 `json:"maxMs"`
}

// Build sums up the logs.
func Build(logs analyze.Logs, now time.Time) (*Report, analyze.Tally, error) {
	report := &Report{At: journal.Time{Time: now}.String()}
	days, categories, asks := map[string]*Counts{}, map[string]*Counts{}, overrulings{}
	var took []int64
	copies := analyze.Copies{}
	found, tally, err := pairs.Find(logs, pairs.Options{Also: func(e *analyze.Entry) {
		asks.add(e)
		verdict := verdictOf(e)
		if verdict == "" || copies.Has(e) {
			return
		}
		report.Verdicts.add(verdict)
		count(days, journal.DayOf(e.At.Time), verdict)
		count(categories, cmp.Or(string(e.Category), "none"), verdict)
		if e.Review.Settled {
			took = append(took, e.Review.TookMs)
		} else if !e.Review.Cached && (e.Review.Attempts > 0 || e.Review.Fault != "") {
			report.Latency.Aborted++
		}
	}})
	if err != nil {
		return nil, tally, err
	}
	report.Records, report.Skipped, report.Days, report.Categories = tally.Records, tally.Skipped(), rows(days), rows(categories)
	slices.SortStableFunc(report.Categories, func(a, b Row) int { return b.Total() - a.Total() })
	report.Overruled = asks.always()
	if slices.Sort(took); len(took) > 0 {
		report.Latency = Latency{len(took), report.Latency.Aborted, took[0], took[len(took)/2], took[len(took)*95/100], took[len(took)-1]}
	}
	report.Pairs = Pairs{found.Len(), []pairs.Explained{}}
	for i, pair := range found.All() {
		if i >= found.Len()-maxPairsShown {
			report.Pairs.Latest = append(report.Pairs.Latest, pair.Explain())
		}
	}
	slices.Reverse(report.Pairs.Latest)
	return report, tally, nil
}

// verdictOf is empty for a record that is no call's first verdict. The plugins know only two.
func verdictOf(e *analyze.Entry) model.Verdict {
	switch {
	case e.Format == analyze.Rein && e.Event == journal.Decision && !e.Repeats():
		return e.Verdict
	case e.Format != analyze.Rein && e.Allowed():
		return model.Allow
	case e.Format != analyze.Rein && e.Rejected():
		return model.Deny
	}
	return ""
}

func count(table map[string]*Counts, name string, verdict model.Verdict) {
	if table[name] == nil {
		table[strings.Clone(name)] = &Counts{}
	}
	table[name].add(verdict)
}

func rows(table map[string]*Counts) []Row {
	list := []Row{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		list = append(list, Row{name, *table[name]})
	}
	return list
}
