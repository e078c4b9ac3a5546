package guard

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/pattern"

	"rein/hook/model"
	"rein/internal/redact"
)

// Text shorter than this turns up inside other words by chance, so it is masked only where it stands alone.
const distinctive = 4

// mask undoes the expansion of variables whose values may be secret. The journal's redaction knows a secret by its
// shape or by the name beside it, and an expanded `login $PW` has neither.
type mask struct {
	line string
	// names maps each hidden value, and each word that the shell could split it into, to its $NAME.
	names map[string]string
	// pieces are the keys of names, longest first.
	pieces   []string
	replacer *strings.Replacer
}

func newMask(line string, vars map[string][]string) *mask {
	m := &mask{line: line, names: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		for _, value := range vars[name] {
			if harmless(name, value) {
				continue
			}
			value = model.Show(value)
			// The other forms are those of ${V^^}, of ${V,,} and of the value inside a wildcard.
			for _, form := range [...]string{value, strings.ToUpper(value), strings.ToLower(value), pattern.QuoteMeta(value, 0)} {
				if form == value || len(form) >= distinctive && !strings.Contains(line, form) {
					m.names[form] = "$" + name
				}
			}
			for field := range strings.FieldsSeq(value) {
				m.names[field] = cmp.Or(m.names[field], "$"+name)
			}
		}
	}
	m.pieces = slices.SortedFunc(maps.Keys(m.names), func(a, b string) int {
		return cmp.Or(len(b)-len(a), strings.Compare(a, b))
	})
	var pairs []string
	for _, piece := range m.pieces {
		if len(piece) >= distinctive {
			pairs = append(pairs, piece, m.names[piece])
		}
	}
	m.replacer = strings.NewReplacer(pairs...)
	return m
}

// harmless reports whether a value is empty or a plain path. A bare word may be a password, so a path has to show
// that it is one by how it starts.
func harmless(name, value string) bool {
	if value == "" || value == "." || value == ".." {
		return true
	}
	rooted := slices.ContainsFunc([]string{"/", "./", "../", "~/"}, func(start string) bool { return strings.HasPrefix(value, start) })
	odd := strings.ContainsFunc(value, func(r rune) bool { return !alphanumeric(r) && !strings.ContainsRune("/._-~ ", r) })
	// A path may have spaces, but options after it make the value a command line.
	if !rooted || odd || strings.Contains(value, " -") {
		return false
	}
	assignment := name + "=" + value
	return redact.Text(assignment) == assignment
}

func alphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// text returns text, which may hold holes, as it may be recorded.
func (m *mask) text(text string) string {
	text = model.Show(text)
	if len(m.names) == 0 {
		return text
	}
	if name, whole := m.names[text]; whole {
		return name
	}
	if name := m.partOf(text); name != "" {
		return name
	}
	text = m.replacer.Replace(text)
	var masked strings.Builder
	for text != "" {
		end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`/=:,@"'`, r) })
		if end < 0 {
			end = len(text)
		}
		masked.WriteString(cmp.Or(m.names[text[:end]], m.partOf(text[:end]), text[:end]))
		next := min(end+1, len(text))
		masked.WriteString(text[end:next])
		text = text[next:]
	}
	return masked.String()
}

// partOf names the variable that a word was cut from, as by ${LOGIN#*:}. It is "" for a word that was typed.
func (m *mask) partOf(word string) string {
	const tried = 32 // whole values sort before their own words, so the longest few are the ones that matter
	if len(word) < distinctive {
		return ""
	}
	for _, piece := range m.pieces[:min(len(m.pieces), tried)] {
		if strings.Contains(piece, word) {
			if strings.Contains(m.line, word) {
				return ""
			}
			return m.names[piece]
		}
	}
	return ""
}

func (m *mask) words(words []string) []string {
	var masked []string
	for _, word := range words {
		masked = append(masked, m.text(word))
	}
	return masked
}

// facts returns a copy without the hidden variables, and without the paths that were built from them.
func (m *mask) facts(all model.Facts) model.Facts {
	kept := all
	kept.Vars, kept.Links, kept.Kinds = maps.Clone(all.Vars), maps.Clone(all.Links), maps.Clone(all.Kinds)
	maps.DeleteFunc(kept.Vars, func(name string, values []string) bool {
		return slices.ContainsFunc(values, func(value string) bool { return !harmless(name, value) })
	})
	maps.DeleteFunc(kept.Links, func(path, target string) bool { return m.text(path) != path || m.text(target) != target })
	maps.DeleteFunc(kept.Kinds, func(path string, _ model.FileKind) bool { return m.text(path) != path })
	return kept
}
