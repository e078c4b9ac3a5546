package text

import "strings"

// A token is a word in upper case, one punctuation mark, or one of the marks below.
type token struct {
	word string
	// text is the content of a string, or of a client's own command.
	text string
}

const (
	literal     = "'"  // a string
	group       = "()" // anything in parentheses
	metaCommand = `\`  // a client's own command, such as psql's \dt or sqlite's .tables
)

// sqlLexer drops comments and reduces each quoted text to one token.
type sqlLexer struct {
	rest    string
	dialect Dialect
	// midway is set between a statement's first token and its end.
	midway bool
}

func (l *sqlLexer) next() (token, bool) {
	l.skipBlanks()
	if l.rest == "" {
		return token{}, false
	}
	t := l.scan()
	l.midway = t.word != ";" && t.word != metaCommand
	return t, true
}

func (l *sqlLexer) skipBlanks() {
	for {
		l.rest = strings.TrimLeft(strings.TrimPrefix(l.rest, "\uFEFF"), " \t\r\n\f\v")
		mysql := l.dialect == MySQL
		switch s := l.rest; {
		case strings.HasPrefix(s, "\uFEFF"):
		case mysql && (strings.HasPrefix(s, "/*!") || strings.HasPrefix(s, "/*M!")): // MySQL runs these comments
			l.rest = strings.TrimLeft(s[2:], "M!0123456789")
		case strings.HasPrefix(s, "/*"):
			_, l.rest, _ = strings.Cut(s[2:], "*/")
		case strings.HasPrefix(s, "--") && (!mysql || len(s) == 2 || s[2] <= ' '), mysql && strings.HasPrefix(s, "#"):
			_, l.rest, _ = strings.Cut(s, "\n")
		default:
			return
		}
	}
}

func (l *sqlLexer) scan() token {
	s := l.rest
	switch c := s[0]; {
	case c == '\'' || c == '"' && l.dialect == MySQL:
		return token{literal, l.quoted(l.dialect == MySQL)}
	case c == '"' || c == '`':
		return token{word: `"` + l.quoted(false)}
	case (c == 'E' || c == 'e') && strings.HasPrefix(s[1:], "'") && l.dialect == Standard:
		l.rest = s[1:]
		return token{literal, l.quoted(true)}
	case c == '\\' && l.dialect == MySQL && len(s) > 1 && s[1]|0x20 == 'g':
		l.rest = s[2:]
		return token{word: ";"}
	case c == '\\' || !l.midway && (c == '.' || c == '!'):
		return l.meta()
	case c == '$' && l.dialect == Standard:
		if end := 1 + wordLength(s[1:]); strings.HasPrefix(s[end:], "$") {
			var body string
			body, l.rest, _ = strings.Cut(s[end+1:], s[:end+1])
			return token{literal, body}
		}
	}
	end := max(wordLength(s), 1)
	l.rest = s[end:]
	return token{word: strings.ToUpper(s[:end])}
}

// meta reads a client's command: to the end of the line, or to a semicolon or backslash after which SQL may follow.
func (l *sqlLexer) meta() token {
	s, ends := l.rest[1:], "\n;\\"
	if l.rest[0] != '\\' || strings.HasPrefix(s, "!") {
		ends = "\n"
	}
	end := strings.IndexAny(s, ends)
	if end < 0 {
		end = len(s)
	}
	l.rest = s[end:]
	return token{metaCommand, strings.TrimSpace(s[:end])}
}

func (l *sqlLexer) quoted(escapes bool) string {
	var body string
	body, l.rest = cutQuoted(l.rest, escapes)
	return body
}

// cutQuoted splits text that starts with a quotation mark into what is quoted and what follows.
func cutQuoted(s string, escapes bool) (body, rest string) {
	for i := 1; i < len(s); i++ {
		switch {
		case s[i] == '\\' && escapes, s[i] == s[0] && i+1 < len(s) && s[i+1] == s[0]:
			i++
		case s[i] == s[0]:
			return s[1:i], s[i+1:]
		}
	}
	return s[1:], ""
}

func wordLength(s string) int {
	for i := range len(s) {
		c := s[i]
		if letter := c|0x20 >= 'a' && c|0x20 <= 'z'; !letter && (c < '0' || c > '9') && c != '_' && c < 0x80 {
			return i
		}
	}
	return len(s)
}
