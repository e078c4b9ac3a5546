package makefile

import "strings"

const blanks = " \t\n\r"

func trim(text string) string     { return strings.Trim(text, blanks) }
func trimLeft(text string) string { return strings.TrimLeft(text, blanks) }

func fields(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' })
}

func firstWord(text string) (word, rest string) {
	text = trimLeft(text)
	if at := strings.IndexAny(text, blanks); at >= 0 {
		return text[:at], trimLeft(text[at:])
	}
	return text, ""
}

// closing returns the index of the bracket that closes the one at open, or -1.
func closing(text string, open int) int {
	closer, depth := byte(')'), 0
	if text[open] == '{' {
		closer = '}'
	}
	for i := open; i < len(text); i++ {
		switch text[i] {
		case text[open]:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// indexOutside returns the index of the first of chars that is not in a $ reference, or -1.
func indexOutside(text, chars string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '$' && i+1 < len(text) {
			if i++; text[i] == '(' || text[i] == '{' {
				if i = closing(text, i); i < 0 {
					return -1
				}
			}
		} else if strings.IndexByte(chars, text[i]) >= 0 {
			return i
		}
	}
	return -1
}

// splitArguments splits at the commas outside brackets, into at most limit parts.
func splitArguments(text string, open byte, limit int) []string {
	var parts []string
	start := 0
	for i := 0; i < len(text) && len(parts) != limit-1; i++ {
		switch c := text[i]; {
		case c == open || i > 0 && text[i-1] == '$' && (c == '(' || c == '{'):
			if i = closing(text, i); i < 0 {
				i = len(text)
			}
		case c == ',':
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

func continued(line string) bool { return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 }

// cutLine returns the first line with its continuation lines.
func cutLine(text string) (line, rest string) {
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '\n')
		if next < 0 {
			return text, ""
		}
		if at += next; !continued(text[:at]) {
			return text[:at], text[at+1:]
		}
	}
}

// joinLines turns each continuation, with the blanks around it, into one space.
func joinLines(line string) string {
	if !strings.Contains(line, "\\\n") {
		return line
	}
	joined := make([]byte, 0, len(line))
	for {
		part, rest, more := strings.Cut(line, "\\\n")
		if !more {
			return string(joined) + part
		}
		if part = strings.TrimRight(part, " \t"); part != "" {
			joined = append(append(joined, part...), ' ')
		}
		line = strings.TrimLeft(rest, " \t")
	}
}

func stripComment(line string) string {
	if !strings.Contains(line, "#") {
		return line
	}
	var kept strings.Builder
	for {
		at := indexOutside(line, "#")
		if at < 0 {
			return kept.String() + line
		}
		if !continued(line[:at]) {
			return kept.String() + line[:at]
		}
		kept.WriteString(line[:at-1] + "#")
		line = line[at+1:]
	}
}

// match returns what the % of a pattern stands for in a word.
func match(pattern, word string) (stem string, ok bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	if !wild {
		return "", pattern == word
	}
	if stem, ok = strings.CutPrefix(word, prefix); !ok {
		return "", false
	}
	return strings.CutSuffix(stem, suffix)
}

// cleanName drops a leading ./ as make does for targets.
func cleanName(name string) string {
	for len(name) > 2 && strings.HasPrefix(name, "./") {
		name = name[2:]
	}
	return name
}
