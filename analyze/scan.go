package analyze

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"
)

var (
	errNotObject = errors.New("not a JSON object")
	errBadJSON   = errors.New("not valid JSON")
)

// scanner walks the members of one JSON object without copying them. encoding/json would
// take most of the time of every batch job, so it is called only for what is not a plain string or number.
type scanner struct {
	text       string
	at         int
	key, value string
	// escaped is set if the last string that was passed has a backslash, and wide if it has more than ASCII.
	escaped, wide bool
	err           error
}

func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c != ' ' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// next moves to the next member, and reports whether there is one.
func (s *scanner) next() bool {
	first := s.at == 0
	switch {
	case first && !s.accept('{'):
		s.err = errNotObject
		return false
	case s.accept('}'):
		if s.peek(); s.at < len(s.text) {
			s.err = errBadJSON
		}
		return false
	case (first || s.accept(',')) && s.peek() == '"' && s.token():
		if s.key = s.string(); s.accept(':') && s.token() {
			return true
		}
	}
	s.err = errBadJSON
	return false
}

// token reads one value.
func (s *scanner) token() bool {
	first := s.peek()
	start, plain := s.at, false
	switch first {
	case '"':
		if !s.passString() {
			return false
		}
		plain = !s.escaped
	case '{', '[':
		s.passNested()
	default:
		for plain = first != '0'; s.at < len(s.text) && strings.IndexByte(",} \t\r", s.text[s.at]) < 0; s.at++ {
			plain = plain && s.text[s.at] >= '0' && s.text[s.at] <= '9'
		}
	}
	s.value = s.text[start:s.at]
	return s.value != "" && (plain || json.Valid([]byte(s.value)))
}

// ordinary holds the ASCII characters that stand for themselves in a string.
var ordinary = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\'
	}
	return table
}()

func (s *scanner) passString() bool {
	s.escaped, s.wide = false, false
	for text, at := s.text, s.at+1; at < len(text); at++ {
		switch c := text[at]; {
		case ordinary[c]:
		case c == '"':
			s.at = at + 1
			return true
		case c == '\\':
			s.escaped = true
			at++
		case c < ' ':
			return false
		default:
			s.wide = true
		}
	}
	return false
}

func (s *scanner) passNested() {
	for depth := 0; s.at < len(s.text); {
		switch s.text[s.at] {
		case '"':
			if !s.passString() {
				return
			}
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if s.at++; depth == 0 {
			return
		}
	}
}

// string returns the last value as text. One that is no string is its JSON, and null is nothing.
func (s *scanner) string() string {
	switch {
	case s.value == "null":
		return ""
	case s.value[0] != '"':
		return strings.ToValidUTF8(s.value, "\uFFFD")
	case !s.escaped && (!s.wide || utf8.ValidString(s.value)):
		return s.value[1 : len(s.value)-1]
	}
	var text string
	_ = json.Unmarshal([]byte(s.value), &text) // token found it valid
	return text
}

// lastObject returns where the object that ends a text begins, or -1. It only matches brackets and quotes, backwards.
func lastObject(text string) int {
	if !strings.HasSuffix(text, "}") {
		return -1
	}
	depth, quoted := 0, false
	for at := len(text) - 1; at >= 0; at-- {
		switch c := text[at]; {
		case c == '"':
			if backslashes := at - len(strings.TrimRight(text[:at], `\`)); backslashes%2 == 0 {
				quoted = !quoted
			}
		case quoted:
		case c == '}':
			depth++
		case c == '{':
			if depth--; depth == 0 {
				return at
			}
		}
	}
	return -1
}

// firstObject returns the object that a text begins with, or "" if that has no end.
func firstObject(text string) string {
	if s := (scanner{text: text}); strings.HasPrefix(text, "{") && s.token() {
		return s.value
	}
	return ""
}
