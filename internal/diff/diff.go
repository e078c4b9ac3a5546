// Package diff shows how two texts differ.
package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"rein/internal/plain"
)

// Hunks returns a unified diff without its header, safe to print. It has no
// lines of context, since the files in question often hold secrets.
func Hunks(from, to string) string {
	differ := diffmatchpatch.New()
	before, after, lines := differ.DiffLinesToRunes(from, to)
	parts := differ.DiffCharsToLines(differ.DiffMainRunes(before, after, false), lines)

	var out, hunk strings.Builder
	var oldAt, newAt, removed, added int
	for _, part := range append(parts, diffmatchpatch.Diff{Type: diffmatchpatch.DiffEqual}) {
		lines := slices.Collect(strings.Lines(part.Text))
		switch part.Type {
		case diffmatchpatch.DiffDelete:
			removed += writeLines(&hunk, "-", lines)
		case diffmatchpatch.DiffInsert:
			added += writeLines(&hunk, "+", lines)
		case diffmatchpatch.DiffEqual:
			if hunk.Len() > 0 {
				fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n%s", oldAt+min(removed, 1), removed, newAt+min(added, 1), added, &hunk)
			}
			oldAt, newAt = oldAt+removed+len(lines), newAt+added+len(lines)
			removed, added = 0, 0
			hunk.Reset()
		}
	}
	return out.String()
}

func writeLines(out *strings.Builder, sign string, lines []string) int {
	for _, line := range lines {
		out.WriteString(sign + plain.Text(strings.TrimRight(line, "\r\n")) + "\n")
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\\ No newline at end of file\n")
		}
	}
	return len(lines)
}
