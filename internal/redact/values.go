package redact

import "strings"

// addValue marks the value that stands where a secret belongs, unless it plainly is none.
// A literal value is one that no shell will expand.
func (s *scan) addValue(value span, literal bool) {
	for value.to-value.from >= 2 {
		text := s.text[value.from:value.to]
		quote := text[:1]
		if text[0] == '\\' {
			quote = text[:2]
		}
		if !isQuote(quote[len(quote)-1]) || len(text) < 2*len(quote) || !strings.HasSuffix(text, quote) {
			break
		}
		literal = quote == "'"
		value = span{value.from + len(quote), value.to - len(quote)}
	}
	if value.from < value.to && !isHarmless(s.text[value.from:value.to], literal) {
		s.found = append(s.found, value)
	}
}

func isHarmless(value string, literal bool) bool {
	value = strings.Trim(value, `"'\`)
	if len(value) <= len("false") {
		switch strings.ToLower(value) {
		case "", "-", "0", "1", "true", "false", "yes", "no", "on", "off", "none", "null", "…", "%s", "{}":
			return true
		}
	}
	return value == Mask || isPath(value) || isReference(value, literal)
}

// A leading slash is not enough: one base64 secret in 64 has it.
func isPath(value string) bool {
	return hasAnyPrefix(value, "~/", "./", "../", "$HOME/", "${HOME}/", "$PWD/", "/etc/", "/home/", "/Users/", "/root/",
		"/run/", "/var/", "/tmp/", "/usr/", "/opt/", "/srv/", "/mnt/", "/dev/")
}

func startsSubstitution(value string) bool { return hasAnyPrefix(value, "$(", "`", "${{", "{{") }

// isReference reports whether value only names where the secret is kept. In a literal,
// '$DB_PASS' is surely meant for a later shell, but '$ecret' may be the password itself.
func isReference(value string, literal bool) bool {
	if startsSubstitution(value) {
		return true
	}
	for value != "" {
		if value[0] != '$' {
			return false
		}
		end := skip(value, 1, isIdent)
		if strings.HasPrefix(value, "${") {
			end = strings.IndexByte(value, '}') + 1
			if _, fallback, ok := strings.Cut(value[:end], ":-"); ok && fallback != "}" && fallback[0] != '$' {
				return false
			}
		} else if name := value[:end]; literal && (name != strings.ToUpper(name) || !isUpper(byteAt(name, 1))) {
			return false
		}
		if end <= 1 {
			return false
		}
		value = strings.TrimLeft(value[end:], `:"'`)
	}
	return true
}

// valueEnd returns the end of the value that starts at from. The value may itself be inside quotes,
// so a quote with nothing after it is taken to close those. A field's value also ends at a comma or brace.
func valueEnd(text string, from int, field bool) int {
	at := from
	for at < len(text) {
		b := text[at]
		escaped := b == '\\' && isQuote(byteAt(text, at+1))
		switch {
		case endsWord(b), field && (b == ',' || b == '}'):
			return at
		case escaped || isQuote(b):
			quote := text[at : at+1]
			if escaped {
				quote = text[at : at+2]
			}
			inside := at + len(quote)
			next := byteAt(text, inside)
			if at > from && (endsWord(next) || next == ',' || next == '}') || isBlank(next) || next == '\n' {
				return at
			}
			at = quoteEnd(text, inside, quote)
		case b == '\\':
			at += 2
		default:
			at++
		}
	}
	return len(text)
}

// quoteEnd returns the offset after the closing quote, or the end of the line if it has none.
func quoteEnd(text string, from int, quote string) int {
	for at := from; at < len(text); at++ {
		switch b := text[at]; {
		case b == '\n':
			return at
		case b == quote[0] && strings.HasPrefix(text[at:], quote):
			return at + len(quote)
		case b == '\\' && quote != "'":
			at++
		}
	}
	return len(text)
}
