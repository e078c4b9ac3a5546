package bench

import (
	"slices"
	"testing"
	"time"
)

// A contender does its work once, and says how long the part that counts took.
type contender func() time.Duration

func timed(work func()) contender {
	return func() time.Duration {
		start := time.Now()
		work()
		return time.Since(start)
	}
}

// inTurn runs the contenders one after another, again and again, so that the machine's mood is the same for all.
// It returns their medians in microseconds.
func inTurn(b *testing.B, contenders ...contender) []float64 {
	times := make([][]time.Duration, len(contenders))
	for _, warmUp := range contenders {
		warmUp()
	}
	for b.Loop() {
		for i, run := range contenders {
			times[i] = append(times[i], run())
		}
	}
	b.ReportMetric(0, "ns/op")
	medians := make([]float64, len(times))
	for i, each := range times {
		slices.Sort(each)
		medians[i] = float64(each[len(each)/2].Nanoseconds()) / 1000
	}
	return medians
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
