package text

import "strings"

// SedActs reports whether a sed script may do more than edit its input: run a command (e),
// or read or write a file of its own (r, R, w, W). A script that it cannot follow may.
func SedActs(script string) bool {
	s := sedScript(script)
	for {
		s.skipAny(" \t\n;{}")
		if s == "" {
			return false
		}
		if !s.address() || s == "" {
			return true
		}
		command := s[0]
		s = s[1:]
		switch command {
		case 's':
			if !s.delimited(2) || strings.ContainsAny(s.skipUntil(";\n}"), "ewW") {
				return true
			}
		case 'y':
			if !s.delimited(2) {
				return true
			}
		case 'a', 'i', 'c', '#':
			s.skipText()
		case ':', 'b', 't', 'T', 'q', 'Q', 'l', 'L', 'v':
			s.skipUntil(";\n")
		case '{', '}', '=', 'd', 'D', 'F', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z':
		default:
			return true
		}
	}
}

// sedScript is the part of a script that has not been read.
type sedScript string

func (s *sedScript) skipAny(set string) { *s = sedScript(strings.TrimLeft(string(*s), set)) }

func (s *sedScript) skipUntil(set string) string {
	end := strings.IndexAny(string(*s), set)
	if end < 0 {
		end = len(*s)
	}
	skipped := (*s)[:end]
	*s = (*s)[end:]
	return string(skipped)
}

// skipText passes the rest of a line, and of each line that a backslash continues.
func (s *sedScript) skipText() {
	for {
		s.skipUntil("\\\n")
		if len(*s) < 2 || (*s)[0] == '\n' {
			s.skipAny("\\")
			return
		}
		*s = (*s)[2:]
	}
}

func (s *sedScript) address() bool {
	for {
		s.skipAny("0123456789$,~+! \tIM")
		if *s == "" || (*s)[0] != '/' && (*s)[0] != '\\' {
			return true
		}
		*s = sedScript(strings.TrimPrefix(string(*s), "\\"))
		if !s.delimited(1) {
			return false
		}
	}
}

// delimited passes a delimiter and that many fields which it ends. The first field is a regular expression.
func (s *sedScript) delimited(fields int) bool {
	text := string(*s)
	if text == "" {
		return false
	}
	seen := 0
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case text[0]:
			if seen++; seen == fields {
				*s = sedScript(text[i+1:])
				return true
			}
		case '\\':
			i++
		case '[':
			if seen == 0 && i+2 < len(text) {
				i += 2 + strings.IndexByte(text[i+2:], ']')
			}
		}
	}
	return false
}
