package justfile

import "strings"

type tokenKind int

const (
	end tokenKind = iota
	name
	quoted
	backtick
	symbol
)

type token struct {
	kind tokenKind
	text string
}

// lexer reads the tokens of one statement or interpolation.
type lexer struct {
	rest string
	// brackets counts those that are open. Inside them a statement goes on past the end of a line.
	brackets int
	// nesting counts the expressions that are being parsed.
	nesting int
	failed  bool
}

var escapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\r`, "\r", `\"`, `"`, `\\`, `\`, "\\\n", "")

func (l *lexer) skipSpace() {
	for {
		l.rest = strings.TrimLeft(l.rest, " \t")
		switch {
		case strings.HasPrefix(l.rest, "\\\n"):
			l.rest = l.rest[2:]
		case strings.HasPrefix(l.rest, "#"):
			comment, _, _ := strings.Cut(l.rest, "\n")
			l.rest = l.rest[len(comment):]
		case l.brackets > 0 && strings.HasPrefix(l.rest, "\n"):
			l.rest = l.rest[1:]
		default:
			return
		}
	}
}

func isNameByte(c byte) bool {
	return c == '_' || c == '-' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func (l *lexer) next() token {
	l.skipSpace()
	if l.failed || l.rest == "" || l.rest[0] == '\n' {
		return token{}
	}
	kind, size := symbol, 1
	switch c := l.rest[0]; {
	case c == '"' || c == '\'' || c == '`':
		return l.literal()
	case isNameByte(c):
		for kind = name; size < len(l.rest) && isNameByte(l.rest[size]); {
			size++
		}
	case c == '(' || c == '[' || c == '{':
		l.brackets++
	case c == ')' || c == ']' || c == '}':
		l.brackets--
	case len(l.rest) > 1:
		switch l.rest[:2] {
		case ":=", "::", "==", "!=", "=~", "!~", "&&", "||":
			size = 2
		}
	}
	t := token{kind, l.rest[:size]}
	l.rest = l.rest[size:]
	return t
}

func (l *lexer) literal() token {
	mark := l.rest[:1]
	if triple := mark + mark + mark; strings.HasPrefix(l.rest, triple) {
		mark = triple
	}
	for i := len(mark); i < len(l.rest); i++ {
		if mark[0] == '"' && l.rest[i] == '\\' {
			i++
		} else if strings.HasPrefix(l.rest[i:], mark) {
			t := token{quoted, l.rest[len(mark):i]}
			l.rest = l.rest[i+len(mark):]
			if len(mark) == 3 {
				t.text = dedent(strings.TrimPrefix(t.text, "\n"))
			}
			switch mark[0] {
			case '"':
				t.text = escapes.Replace(t.text)
			case '`':
				t.kind = backtick
			}
			return t
		}
	}
	l.failed = true
	return token{}
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// dedent takes the first line's indentation off every line.
func dedent(text string) string {
	indent := indentOf(text)
	return strings.ReplaceAll(text[len(indent):], "\n"+indent, "\n")
}

func (l *lexer) peek() token {
	ahead := *l
	return ahead.next()
}

// accept reads the next token if it is this symbol or keyword.
func (l *lexer) accept(text string) bool {
	ahead := *l
	if t := ahead.next(); t.text != text || t.kind != name && t.kind != symbol {
		return false
	}
	*l = ahead
	return true
}

func (l *lexer) expect(text string) {
	if !l.accept(text) {
		l.failed = true
	}
}
