package bashlex

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rein/hook/model"
)

const (
	// A brace expansion is cut after this many words, and a hole stands for the rest.
	maxBraceWords = 256
	// A word with more braces than this is not expanded, since the library's time grows with their square.
	maxBraces = 64
)

// braces returns the parts of each word that brace expansion makes.
func (l *lexer) braces(word *syntax.Word) [][]syntax.WordPart {
	count := 0
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			count += strings.Count(literal.Value, "{")
		}
	}
	unknown := []syntax.WordPart{&syntax.Lit{Value: model.Hole}}
	if count > maxBraces {
		return [][]syntax.WordPart{word.Parts, unknown}
	}
	if count == 0 {
		return [][]syntax.WordPart{word.Parts}
	}
	split := &syntax.Word{Parts: slices.Clone(word.Parts)} // a loop or a function reads the original again
	if !syntax.SplitBraces(split) {
		return [][]syntax.WordPart{word.Parts}
	}
	var words [][]syntax.WordPart
	complete := multiply(nil, split.Parts, func(parts []syntax.WordPart) bool {
		words = append(words, joinLiterals(parts))
		return len(words) < maxBraceWords && l.budget.Spend(0, 64+int(word.End().Offset()-word.Pos().Offset()))
	})
	if !complete {
		return append(words, unknown)
	}
	return words
}

// Braces yields the texts that a pattern such as *.{js,ts} stands for.
func Braces(pattern string) iter.Seq[string] {
	return func(yield func(string) bool) {
		word := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: pattern}}}
		syntax.SplitBraces(word)
		multiply(nil, word.Parts, func(parts []syntax.WordPart) bool { return yield((&syntax.Word{Parts: parts}).Lit()) })
	}
}

// multiply yields each choice among the braces of rest, after done, and reports whether it came to the end.
// The library's package expand does the same, but it would cost every start of the hook more than this code is worth.
func multiply(done, rest []syntax.WordPart, yield func([]syntax.WordPart) bool) bool {
	at := slices.IndexFunc(rest, func(part syntax.WordPart) bool { _, ok := part.(*syntax.BraceExp); return ok })
	if at < 0 {
		return yield(slices.Concat(done, rest))
	}
	done = slices.Concat(done, rest[:at])
	for _, choice := range choices(rest[at].(*syntax.BraceExp)) {
		if !multiply(done, slices.Concat(choice.Parts, rest[at+1:]), yield) {
			return false
		}
	}
	return true
}

// choices returns the words of {a,b} or of {1..9..2}.
func choices(brace *syntax.BraceExp) []*syntax.Word {
	if !brace.Sequence {
		return brace.Elems
	}
	first, last := brace.Elems[0].Lit(), brace.Elems[1].Lit()
	from, errFrom := strconv.Atoi(first)
	to, errTo := strconv.Atoi(last)
	format := "%d"
	if errFrom != nil || errTo != nil {
		from, to, format = int(first[0]), int(last[0]), "%c"
	} else if padded := func(n string) bool { return len(n) > 1 && n[0] == '0' }; padded(first) || padded(last) {
		format = "%0" + strconv.Itoa(max(len(first), len(last))) + "d"
	}
	step := 1
	if len(brace.Elems) > 2 {
		step, _ = strconv.Atoi(brace.Elems[2].Lit()) // SplitBraces has checked it
		step = max(step, -step, 1)
	}
	if from > to {
		step = -step
	}
	var words []*syntax.Word
	for n := from; n >= min(from, to) && n <= max(from, to) && len(words) <= maxBraceWords; n += step {
		words = append(words, &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: fmt.Sprintf(format, n)}}})
	}
	return words
}

// joinLiterals makes one literal of neighbours, so that {~,x}/y starts with ~/.
func joinLiterals(parts []syntax.WordPart) []syntax.WordPart {
	var joined []syntax.WordPart
	for _, part := range parts {
		if next, ok := part.(*syntax.Lit); ok && len(joined) > 0 {
			if last, ok := joined[len(joined)-1].(*syntax.Lit); ok {
				joined[len(joined)-1] = &syntax.Lit{Value: last.Value + next.Value}
				continue
			}
		}
		joined = append(joined, part)
	}
	return joined
}
