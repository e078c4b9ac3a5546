package inline

import (
	"strings"

	"rein/hook/lex"
	"rein/hook/model"
)

type kind uint8

const (
	mark    kind = iota // punctuation; the end of a line is ";"
	name                // also a number
	literal             // a string, with holes for what is interpolated
	command             // text in backticks, where those run a shell
)

type token struct {
	kind kind
	text string
}

func (t token) is(text string) bool { return t.kind == mark && t.text == text }

func isName(b byte) bool {
	return b == '_' || b == '$' || b >= 0x80 || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

// scan splits code into tokens, and drops comments.
func scan(language, code string) []token {
	var tokens []token
	for code != "" {
		size := 1
		switch b := code[0]; {
		case b == ' ' || b == '\t' || b == '\r':
		case b == '\n':
			tokens = append(tokens, token{mark, ";"})
		case b == '#' && language != "node", strings.HasPrefix(code, "//") && (language == "node" || language == "php"):
			size = until(code, 1, "\n")
		case strings.HasPrefix(code, "/*") && (language == "node" || language == "php"):
			size = min(until(code, 2, "*/")+2, len(code))
		case b == '"' || b == '\'' || b == '`':
			prefix := ""
			if last := len(tokens) - 1; language == "python" && last >= 0 && strings.Trim(strings.ToLower(tokens[last].text), "rbfu") == "" &&
				tokens[last].kind == name && len(tokens[last].text) <= 2 {
				prefix, tokens = strings.ToLower(tokens[last].text), tokens[:last]
			}
			var t token
			t, size = quoted(language, prefix, code)
			tokens = append(tokens, t)
		case isName(b):
			for size < len(code) && isName(code[size]) {
				size++
			}
			tokens = append(tokens, token{name, code[:size]})
		default:
			tokens = append(tokens, token{mark, code[:1]})
		}
		code = code[size:]
	}
	return tokens
}

// until returns the offset of the first end after start, or the length of code.
func until(code string, start int, end string) int {
	if at := strings.Index(code[start:], end); at >= 0 {
		return start + at
	}
	return len(code)
}

// quoted reads the string at the start of code, and returns its length too.
func quoted(language, prefix, code string) (token, int) {
	quote := code[:1]
	if language == "python" && strings.HasPrefix(code, quote+quote+quote) {
		quote = code[:3]
	}
	end := len(quote)
	for end < len(code) && !strings.HasPrefix(code[end:], quote) {
		if code[end] == '\\' {
			end++
		}
		end++
	}
	end = min(end, len(code))
	t := token{literal, code[len(quote):end]}
	if !strings.Contains(prefix, "r") {
		t.text = lex.Unescape(t.text)
	}
	switch {
	case strings.Contains(prefix, "f"):
		t.text = interpolated(t.text, "{")
	case language == "node" && quote == "`":
		t.text = interpolated(t.text, "${")
	case language == "ruby" && quote != "'":
		t.text = interpolated(t.text, "#{")
	case (language == "perl" || language == "php") && quote != "'":
		t.text = strings.ReplaceAll(strings.ReplaceAll(t.text, "$ENV{HOME}", "~"), "$", model.Hole)
	}
	if quote == "`" && (language == "perl" || language == "ruby" || language == "php") {
		t.kind = command
	}
	return t, min(end+len(quote), len(code))
}

// interpolated puts a hole for each part from open to a closing brace.
func interpolated(text, open string) string {
	var result strings.Builder
	for {
		before, after, found := strings.Cut(text, open)
		result.WriteString(before)
		if !found {
			return result.String()
		}
		result.WriteString(model.Hole)
		_, text, _ = strings.Cut(after, "}")
	}
}
