package config

import (
	"errors"
	"io"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// document returns the root of the file's YAML, or nil if it is empty or has a mistake.
func (l *loader) document(data []byte) *yaml.Node {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		l.mistake(0, "cannot be read: %v; save it as UTF-8", err)
		return nil
	}
	l.lines = strings.SplitAfter(string(data), "\n")
	if at := slices.IndexFunc(l.lines, func(line string) bool { return !utf8.ValidString(line) }); at >= 0 {
		l.mistake(at+1, "this line is not UTF-8; save the file as UTF-8")
		return nil
	}
	roots, err := documents(l.lines)
	switch {
	case err != nil:
		l.syntaxError(err)
	case len(roots) > 1:
		l.mistake(roots[1].Line, "a second YAML document starts here; remove the --- above it")
	case len(roots) == 1 && !fits(roots[0], new(8*l.limit())):
		l.mistake(roots[0].Line, "its aliases expand to too much text; write the entries out")
	case len(roots) == 1:
		return roots[0]
	}
	return nil
}

// documents returns the roots of the documents that are not empty.
func documents(lines []string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines, "")))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; !isNull(root) {
			roots = append(roots, root)
		}
	}
}

// syntaxError reports the first line at which the text goes wrong in this way.
// The parser's own number is often missing, or that of the block around the mistake.
func (l *loader) syntaxError(err error) {
	line := 1 + sort.Search(len(l.lines)-1, func(last int) bool {
		_, sooner := documents(l.lines[:last+1])
		return sooner != nil && sooner.Error() == err.Error()
	})
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(text, "line ") {
		_, text, _ = strings.Cut(text, ": ")
	}
	hint := "check the indentation, and put text that has punctuation in 'single quotes'"
	switch {
	case strings.Contains(text, "control characters"):
		hint = "save the file as plain UTF-8 text"
	case strings.Contains(text, "escape"), strings.Contains(text, "hexdecimal"):
		hint = "put text that has a backslash in 'single quotes'"
	case strings.HasPrefix(strings.TrimLeft(l.lines[line-1], " "), "\t"):
		hint = "indent with spaces, not tabs"
	case slices.ContainsFunc(l.lines[max(line-2, 0):line], lacksSpaceAfterDash):
		hint = "put a space after each dash of a list"
	}
	l.mistake(line, "not valid YAML: %s; %s", text, hint)
}

// fits reports whether a tree, with its aliases written out, is within a size. One that contains itself is not.
func fits(node *yaml.Node, room *int) bool {
	const nodeSize = 16
	if *room -= nodeSize + len(node.Value); *room < 0 {
		return false
	}
	if node.Alias != nil {
		return fits(node.Alias, room)
	}
	for _, child := range node.Content {
		if !fits(child, room) {
			return false
		}
	}
	return true
}
