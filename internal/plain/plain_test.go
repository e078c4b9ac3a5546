package plain

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ in, text, line string }{
		{"", "", ""},
		{`grep "a\b" 'ü' 日本語 🙂 …`, `grep "a\b" 'ü' 日本語 🙂 …`, `grep "a\b" 'ü' 日本語 🙂 …`},
		{"a\n\tb", "a\n\tb", `a\n\tb`},
		{"rm x\r\x1b[2Kls", `rm x\r\x1b[2Kls`, `rm x\r\x1b[2Kls`},
		{"\x00\a\x7f\u009b", `\x00\a\x7f\u009b`, `\x00\a\x7f\u009b`},
		{"a\u202eb\u2066\u200b\u2028", `a\u202eb\u2066\u200b\u2028`, `a\u202eb\u2066\u200b\u2028`},
		{"a\u00a0b\u3164", `a\u00a0b\u3164`, `a\u00a0b\u3164`},
		{"caf\xe9 \xe2\x82 \ufffd", "caf\\xe9 \\xe2\\x82 \ufffd", "caf\\xe9 \\xe2\\x82 \ufffd"},
	} {
		if got := Text(c.in); got != c.text {
			t.Errorf("Text(%q) = %q, want %q", c.in, got, c.text)
		}
		if got := Line(c.in); got != c.line {
			t.Errorf("Line(%q) = %q, want %q", c.in, got, c.line)
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("a\x1b]0;title\a\xff\u202e\n")
	f.Fuzz(func(t *testing.T, s string) {
		got := Line(s)
		obeyed := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }
		if !utf8.ValidString(got) || strings.ContainsFunc(got, obeyed) {
			t.Errorf("Line(%q) = %q", s, got)
		}
		if again := Line(got); again != got {
			t.Errorf("a second pass changed %q to %q", got, again)
		}
	})
}
