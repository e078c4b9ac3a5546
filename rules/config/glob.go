package config

import (
	"regexp"
	"slices"
	"strings"
)

// globRegexp translates an allow glob, in which only * is special.
//
// A * spans words where people write it for "any arguments": as a word of its own, before a long option, at the end of
// the glob, and at both of its ends. In a pattern for files, such as *.log or build/*, it stays within one word, and the
// command may have several such words.
func globRegexp(glob string) string {
	glob, open := strings.CutSuffix(strings.Join(strings.Fields(glob), " "), " *")
	words := strings.Split(glob, " ")
	source := `(?s)^`
	for i, word := range words {
		last := i == len(words)-1 && !open
		files := i > 0 && namesFiles(words[0], word)
		parts := strings.Split(word, "*")
		pattern := regexp.QuoteMeta(parts[0])
		for k, part := range parts[1:] {
			atStart := i == 0 && k == 0 && parts[0] == ""
			atEnd := last && k == len(parts)-2 && part == ""
			if word == "*" || strings.HasPrefix(part, "--") || atEnd && !files || atStart && strings.HasSuffix(glob, "*") {
				pattern += ".*"
			} else {
				pattern += "[^ ]*"
			}
			pattern += regexp.QuoteMeta(part)
		}
		switch {
		case i == 0:
			source += pattern
		case files && last && strings.HasSuffix(word, "*"):
			source += " " + pattern + "(?: " + pattern + "| -[^ ]*)*"
		case files:
			source += "(?: " + pattern + ")+"
		default:
			source += " " + pattern
		}
	}
	if open {
		source += "(?: .*)?"
	}
	return source + "$"
}

// namesFiles reports whether an argument in a glob is a pattern for files, and not for a subcommand or an address.
func namesFiles(program, word string) bool {
	if word == "*" || !strings.Contains(word, "*") || strings.HasPrefix(word, "-") || strings.Contains(word, "://") {
		return false
	}
	return strings.ContainsAny(word, `./\`) ||
		slices.Contains([]string{"rm", "rmdir", "unlink", "shred", "del", "rd", "remove-item"}, strings.ToLower(program))
}
