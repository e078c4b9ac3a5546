// Package packs holds the built-in rules. Each YAML file here is the source of the Go file beside it,
// which leaves out the examples and costs a starting process nothing to load.
package packs

//go:generate go run ./gen

import (
	"slices"
	"strings"

	"rein/rules/schema"
)

// Pack is a schema.Pack with an index.
type Pack struct {
	schema.Pack
	// Programs lists the programs that the pack speaks of, in order.
	Programs []string
}

// Index makes a Pack.
func Index(source schema.Pack) *Pack {
	var programs []string
	add := func(entries []string) {
		for _, entry := range entries {
			names, _, _ := strings.Cut(entry, " ")
			programs = slices.AppendSeq(programs, strings.SplitSeq(names, "|"))
		}
	}
	for i := range source.Syntax {
		add(source.Syntax[i].Programs)
	}
	for i := range source.Rules {
		add(source.Rules[i].Programs)
	}
	slices.Sort(programs)
	return &Pack{source, slices.Compact(programs)}
}

// Covers reports whether the pack speaks of a program.
func (p *Pack) Covers(program string) bool {
	_, found := slices.BinarySearch(p.Programs, program)
	return found
}
