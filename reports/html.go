package reports

import (
	_ "embed"
	"html/template"
	"io"
	"time"

	"rein/internal/plain"
)

//go:embed page.html
var page string

// pagePolicy lets the page do nothing but show itself.
const pagePolicy = "default-src 'none'; style-src 'unsafe-inline'"

// The plot of days shows at most so many, up to the last.
const maxDaysPlotted = 400

// WriteHTML writes the report as one page that needs no other file and runs no script.
func (r *Report) WriteHTML(out io.Writer) error {
	parsed, err := template.New("page").Funcs(template.FuncMap{
		"show":    plain.Text,
		"policy":  func() string { return pagePolicy },
		"percent": func(part, whole int) float64 { return float64(100*100*part/max(whole, 1)) / 100 },
		"tallest": tallest,
		"plotted": plotted,
		"last":    func(rows []Row) Row { return rows[len(rows)-1] },
		"times":   func(l Latency) []Row { return latencyRows(&l) },
	}).Parse(page)
	if err != nil {
		return err
	}
	return parsed.Execute(out, r)
}

func tallest(rows []Row) int {
	most := 0
	for _, row := range rows {
		most = max(most, row.Total())
	}
	return most
}

// plotted adds the days that have no calls, so that the axis is time.
func plotted(days []Row) []Row {
	counts := map[string]Counts{}
	for _, day := range days {
		counts[day.Name] = day.Counts
	}
	end, _ := time.Parse(time.DateOnly, days[len(days)-1].Name) // Build wrote it
	var all []Row
	for day := end.AddDate(0, 0, 1-maxDaysPlotted); !day.After(end); day = day.AddDate(0, 0, 1) {
		if name := day.Format(time.DateOnly); name >= days[0].Name {
			all = append(all, Row{name, counts[name]})
		}
	}
	return all
}

// latencyRows lets the times be drawn as the other bars are.
func latencyRows(l *Latency) []Row {
	row := func(name string, ms int64) Row { return Row{name, Counts{Pass: int(ms)}} }
	return []Row{row("fastest", l.MinMs), row("median", l.MedianMs), row("95th percentile", l.P95Ms), row("slowest", l.MaxMs)}
}
