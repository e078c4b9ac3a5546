package main

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rein/hook/model"
)

// No entry is put together from more lines than this. A longer run after one timestamp was written by a shell that
// kept no timestamps.
const maxEntryLines = 200

// The parser recurses, so only this much text is given to it in search of an entry's end.
const maxJoinedBytes = 32 << 10

// historyEntry is one command of a history file, and the line on which it starts.
type historyEntry struct {
	line int
	text string
}

func readHistoryFile(name string, shell model.Shell) ([]historyEntry, error) {
	if name == "-" {
		return readHistory(os.Stdin, shell)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return readHistory(file, shell)
}

func readHistory(in io.Reader, shell model.Shell) ([]historyEntry, error) {
	var lines []string
	for reader := textReader(in); ; {
		line, err := readBoundedLine(reader, model.MaxLineBytes)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		// A crash leaves a run of NULs in the file, and bash never passes one on.
		lines = append(lines, strings.ReplaceAll(string(line), "\x00", ""))
	}
	if len(lines) == 1 {
		lines = strings.Split(lines[0], "\r") // a file whose lines end in CR alone
	}
	if shell == model.Pwsh {
		return pwshEntries(lines), nil
	}
	return bashEntries(lines), nil
}

// pwshEntries splits PSReadLine's history, in which a backtick ends each line of an entry but the last.
func pwshEntries(lines []string) []historyEntry {
	var entries []historyEntry
	for start, end := 0, 0; end < len(lines); end++ {
		var goesOn bool
		if lines[end], goesOn = strings.CutSuffix(lines[end], "`"); goesOn && end+1 < len(lines) {
			continue
		}
		if text := strings.Join(lines[start:end+1], "\n"); strings.TrimSpace(text) != "" {
			entries = append(entries, historyEntry{start + 1, text})
		}
		start = end + 1
	}
	return entries
}

// bashEntries splits a bash history. With timestamps, an entry is what lies between two of them.
// Without, nothing marks an entry's end, so it is one line unless the syntax shows that it goes on.
func bashEntries(lines []string) []historyEntry {
	var entries []historyEntry
	add := func(from, to int) {
		if text := strings.Trim(strings.Join(lines[from:to], "\n"), "\n"); strings.TrimSpace(text) != "" {
			entries = append(entries, historyEntry{from + 1, text})
		}
	}
	for start := 0; start < len(lines); {
		end := len(lines)
		if next := slices.IndexFunc(lines[start:], isHistoryTimestamp); next >= 0 {
			end = start + next
		}
		if start > 0 && end-start <= maxEntryLines {
			add(start, end)
			start = end
		}
		for start < end {
			length := entryLength(lines[start:min(end, start+maxEntryLines)])
			add(start, start+length)
			start += length
		}
		start++
	}
	return entries
}

// isHistoryTimestamp tells #1700000000 from a comment such as #42.
func isHistoryTimestamp(line string) bool {
	digits, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
	return ok && len(digits) >= 9 && strings.Trim(digits, "0123456789") == ""
}

// entryLength returns how many of the lines make up the entry that starts at the first. In doubt it is one:
// a line that is wrongly taken for quoted text would go unjudged.
func entryLength(lines []string) int {
	feed := &lineFeed{lines: lines}
	parser := syntax.NewParser()
	length, done := 1, false
	// Not a range loop: the parser may call back once more after it was told to stop.
	parser.InteractiveSeq(feed)(func(statements []*syntax.Stmt, err error) bool {
		if !done && (err != nil || !parser.Incomplete()) {
			done = true
			if err == nil && feed.sent > 1 && belongTogether(statements, lines[:feed.sent]) {
				length = feed.sent
			}
		}
		return !done
	})
	return length
}

// belongTogether reports whether lines that parse as one entry also look as if they had been typed as one.
func belongTogether(statements []*syntax.Stmt, lines []string) bool {
	if strings.HasSuffix(lines[0], `\`) && strings.IndexAny(lines[1], " \t-|&<>") != 0 {
		return false // a stray backslash, and then a new command
	}
	text := strings.ToValidUTF8(strings.Join(lines, "\n"), "?") + "\n" // as the parser saw it
	// A command with a stray quote is often followed by another try at it.
	program, _, _ := strings.Cut(lines[0], " ")
	retried := strings.Contains(text, "\n"+program+" ")
	together := len(statements) > 0
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			switch node.(type) {
			case *syntax.SglQuoted, *syntax.DblQuoted:
				if node.Pos().Line() != node.End().Line() {
					together = together && !retried && quotesPair(text, int(node.Pos().Offset()), int(node.End().Offset()))
				}
			}
			return together
		})
	}
	return together
}

// quotesPair reports whether text[open:end] starts where a word does and ends where one does. Two stray quotes,
// as in it's and "oops, seldom do.
func quotesPair(text string, open, end int) bool {
	if end >= len(text) {
		return false
	}
	lastLine := text[strings.LastIndexByte(text[:end], '\n')+1 : end-1]
	starts := open == 0 || strings.IndexByte(" \t\n=(<", text[open-1]) >= 0
	ends := strings.IndexByte(" \t\n;|&)>", text[end]) >= 0
	return starts && ends && (strings.TrimSpace(lastLine) == "" || !strings.HasSuffix(lastLine, " "))
}

// lineFeed gives the parser one line at a time, as a terminal would, so that sent is how far it had to read.
type lineFeed struct {
	lines       []string
	sent, bytes int
	pending     string
}

func (f *lineFeed) Read(p []byte) (int, error) {
	if f.pending == "" {
		if f.sent == len(f.lines) || f.bytes+len(f.lines[f.sent]) > maxJoinedBytes {
			return 0, errors.New("the entry does not end")
		}
		f.pending = strings.ToValidUTF8(f.lines[f.sent], "?") + "\n"
		f.sent, f.bytes = f.sent+1, f.bytes+len(f.pending)
	}
	n := copy(p, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}
