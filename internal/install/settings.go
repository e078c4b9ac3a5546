package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	bom    = "\ufeff"
	blanks = " \t\r\n"
	// wasEmpty follows the bracket of an object or list that was there, empty, before rein filled it.
	// Thus uninstalling can tell it from one that rein made, and needs no record elsewhere.
	wasEmpty = " "
)

// settings is a JSON file that is edited as text, so that every other byte stays.
// An edit parses the text anew, and so outdates every value that was taken from root.
type settings struct {
	text string
	root *hujson.Value
}

// parseSettings reads text that has no BOM.
func parseSettings(text string, comments bool) (*settings, error) {
	if strings.Contains(text, "\x00") {
		return nil, errors.New("line 1: it has NUL bytes, as UTF-16 does; save it as UTF-8")
	}
	root, err := hujson.Parse([]byte(text + "\n")) // a comment on the last line needs its end
	if err != nil {
		return nil, fmt.Errorf("%s; rein changes nothing in this file until that is corrected", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	s := &settings{text, &root}
	for value := range root.All() {
		if all := items(value); len(all) > 0 && all[len(all)-1].value.AfterExtra != nil {
			return nil, s.fault(all[len(all)-1].value.EndOffset, "a comma follows the last item")
		}
	}
	if !comments {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
			return nil, s.fault(int(syntax.Offset), "this file is plain JSON, which has no comments")
		}
	}
	if root.Value.Kind() != '{' {
		return nil, s.fault(root.StartOffset, "the settings must be an object, in { }")
	}
	return s, nil
}

func (s *settings) fault(offset int, what string) error {
	return fmt.Errorf("line %d: %s; rein changes nothing in this file until that is corrected", 1+strings.Count(s.text[:offset], "\n"), what)
}

// item is a member of an object, or an element of a list.
type item struct {
	name  string
	start int
	value *hujson.Value
}

// items returns nothing for nil, a string or a number.
func items(parent *hujson.Value) []item {
	if parent == nil {
		return nil
	}
	var all []item
	switch parent := parent.Value.(type) {
	case *hujson.Object:
		for i := range parent.Members {
			member := &parent.Members[i]
			all = append(all, item{stringOf(&member.Name), member.Name.StartOffset, &member.Value})
		}
	case *hujson.Array:
		for i := range parent.Elements {
			all = append(all, item{"", parent.Elements[i].StartOffset, &parent.Elements[i]})
		}
	}
	return all
}

// member follows names down from an object, and returns nil if one is missing.
func member(parent *hujson.Value, names ...string) *hujson.Value {
	for _, name := range names {
		var found *hujson.Value
		for _, it := range items(parent) {
			if it.name == name {
				found = it.value
			}
		}
		parent = found
	}
	return parent
}

func stringOf(value *hujson.Value) string {
	if value != nil {
		if literal, ok := value.Value.(hujson.Literal); ok {
			return literal.String()
		}
	}
	return ""
}

// expect checks that a member, if it is there, is there once and opens with that bracket.
func (s *settings) expect(parent *hujson.Value, name string, kind hujson.Kind) error {
	seen := false
	for _, it := range items(parent) {
		switch {
		case it.name != name:
		case seen:
			return s.fault(it.start, fmt.Sprintf("%q is there twice", name))
		case it.value.Value.Kind() != kind:
			return s.fault(it.start, fmt.Sprintf("the value of %q must begin with %c", name, kind))
		default:
			seen = true
		}
	}
	return nil
}

func (s *settings) set(text string) {
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		panic("install: an edit broke the settings, which were not written: " + err.Error())
	}
	s.text, s.root = text, &root
}

// lineBreak returns a line break in the file's style, and the indentation of the line at offset.
func (s *settings) lineBreak(offset int) string {
	line := s.text[strings.LastIndexByte(s.text[:offset], '\n')+1 : offset]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	if strings.Contains(s.text, "\r\n") {
		return "\r\n" + indent
	}
	return "\n" + indent
}

// step is one level of the file's indentation.
func (s *settings) step() string {
	if all := items(s.root); len(all) > 0 {
		if indent := strings.TrimLeft(s.lineBreak(all[0].start), "\r\n"); indent != "" {
			return indent
		}
	}
	return "  "
}

// layOut fits text that is indented with tabs to its place in the file.
func (s *settings) layOut(text, lineBreak string) string {
	return strings.NewReplacer("\n", lineBreak, "\t", s.step()).Replace(text)
}

// add makes text the last item of parent. made says that rein has just made parent.
func (s *settings) add(parent *hujson.Value, text string, made bool) {
	all, outer := items(parent), s.lineBreak(parent.StartOffset)
	if len(all) == 0 {
		mark, inner, at := wasEmpty, outer+s.step(), parent.StartOffset+1
		if made {
			mark = ""
		}
		s.set(s.text[:at] + mark + inner + s.layOut(text, inner) + outer + s.text[at:])
		return
	}
	last := all[len(all)-1]
	inner := s.lineBreak(last.start)
	if inner == outer {
		inner += s.step()
	}
	// The comma goes before any comment on the last item, and the new item after it.
	comma, at := last.value.EndOffset, len(strings.TrimRight(s.text[:parent.EndOffset-1], blanks))
	s.set(s.text[:comma] + "," + s.text[comma:at] + inner + s.layOut(text, inner) + s.text[at:])
}

func (s *settings) replace(value *hujson.Value, text string) {
	s.set(s.text[:value.StartOffset] + s.layOut(text, s.lineBreak(value.StartOffset)) + s.text[value.EndOffset:])
}

// remove undoes add. It reports whether parent is now empty, and was not so before rein came.
func (s *settings) remove(parent, value *hujson.Value) (spent bool) {
	all, at := items(parent), 0
	for all[at].value != value {
		at++
	}
	start, end := all[at].start, value.EndOffset
	from := len(strings.TrimRight(s.text[:start], blanks))
	before, after := s.text[:from], s.text[end:]
	if at+1 < len(all) {
		comma := len(value.AfterExtra)
		after = after[:comma] + after[comma+1:]
	} else if at > 0 {
		comma := all[at-1].value.EndOffset + len(all[at-1].value.AfterExtra)
		before = before[:comma] + before[comma+1:]
	}
	gap := s.text[from:start]
	marked := strings.HasPrefix(gap, wasEmpty+"\n") || strings.HasPrefix(gap, wasEmpty+"\r\n")
	switch lastLine := before[strings.LastIndexByte(before, '\n')+1:]; {
	case len(all) == 1 && from == parent.StartOffset+1:
		spent = !marked && strings.Trim(s.text[end:parent.EndOffset-1], blanks) == ""
		after = strings.TrimPrefix(after, s.lineBreak(parent.StartOffset))
	case at == 0 && marked && from == parent.StartOffset+1:
		before += wasEmpty
	case strings.Contains(lastLine, "//"):
		// If that is a comment, it must not swallow what follows the item on its line.
		if _, err := hujson.Parse([]byte(before + after + "\n")); err != nil || len(all) > at+1 && !startsLine(after) {
			before += gap
		}
	}
	s.set(before + after)
	return spent
}

func startsLine(text string) bool { return strings.HasPrefix(strings.TrimLeft(text, " \t\r"), "\n") }
