//go:build linux

package verdicts

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var seed = flag.Uint64("seed", 1, "the seed of the generated lines")

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(*seed, 0)) }

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// counterexample is a line for which a property does not hold.
type counterexample struct{ line, why string }

// report fails the test with the shortest counterexamples, if there are any.
func report(t *testing.T, found []counterexample, tried int) {
	t.Helper()
	if tried == 0 {
		t.Fatal("no line was tried")
	}
	if len(found) == 0 {
		return
	}
	slices.SortStableFunc(found, func(a, b counterexample) int { return cmp.Compare(len(a.line), len(b.line)) })
	var shortest strings.Builder
	for _, each := range found[:min(len(found), 8)] {
		shortest.WriteString("\n" + strings.ReplaceAll(each.line, "\n", "⏎") + "\n    " + each.why)
	}
	t.Errorf("%d of %d lines fail with -seed %d. The shortest:%s", len(found), tried, *seed, &shortest)
}
