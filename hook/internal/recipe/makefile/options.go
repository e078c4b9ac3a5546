package makefile

import (
	"slices"
	"strings"
)

// options is what the command line and MAKEFLAGS say. The caller has already applied -C.
type options struct {
	makefiles, includeDirs, evals []string
	oldFiles                      []string // -o: never remade
	assignments, goals            []string
	environmentWins               bool // -e
	dryRun                        bool // -n, -q or -t
	onlyHelp                      bool
}

// longOptions gives the letter of each long option that matters or takes a value.
var longOptions = [...]struct {
	name   string
	letter byte
}{
	{"file", 'f'}, {"makefile", 'f'}, {"directory", 'C'}, {"include-dir", 'I'}, {"eval", 'E'},
	{"environment-overrides", 'e'}, {"just-print", 'n'}, {"dry-run", 'n'}, {"recon", 'n'}, {"question", 'q'}, {"touch", 't'},
	{"old-file", 'o'}, {"assume-old", 'o'}, {"what-if", 'W'}, {"new-file", 'W'}, {"assume-new", 'W'},
	{"help", 'h'}, {"version", 'v'}, {"jobs", 'j'}, {"load-average", 'l'}, {"max-load", 'l'},
}

// shortForm rewrites a long option, which may be abbreviated, as a short one. It is "-" for one that does not matter.
func shortForm(word string) string {
	name, value, _ := strings.Cut(word[2:], "=")
	for _, option := range longOptions {
		if strings.HasPrefix(option.name, name) {
			return "-" + string(option.letter) + value
		}
	}
	return "-"
}

func (o *options) parseWords(words []string) {
	ended := false
	for i := 0; i < len(words); i++ {
		word := words[i]
		switch {
		case ended || !strings.HasPrefix(word, "-"):
			if _, ok := parseAssignment(word); ok {
				o.assignments = append(o.assignments, word)
			} else if word != "" {
				o.goals = append(o.goals, word)
			}
		case word == "--":
			ended = true
		default:
			if strings.HasPrefix(word, "--") {
				word = shortForm(word)
			}
			next := ""
			if i+1 < len(words) {
				next = words[i+1]
			}
			if o.parseLetters(word[1:], next) {
				i++
			}
		}
	}
}

// parseLetters reads a cluster of short options, and reports whether the next word is its value.
func (o *options) parseLetters(letters, next string) bool {
	for i := range len(letters) {
		value := letters[i+1:]
		var list *[]string
		switch letters[i] {
		case 'e':
			o.environmentWins = true
		case 'n', 'q', 't':
			o.dryRun = true
		case 'h', 'v':
			o.onlyHelp = true
		case 'O':
			return false
		case 'j', 'l':
			return value == "" && next != "" && strings.Trim(next, "0123456789.") == ""
		case 'C', 'W':
			return value == ""
		case 'f':
			list = &o.makefiles
		case 'I':
			list = &o.includeDirs
		case 'E':
			list = &o.evals
		case 'o':
			list = &o.oldFiles
		}
		if list == nil {
			continue
		}
		if value != "" {
			next = value
		}
		*list = append(*list, next)
		return value == ""
	}
	return false
}

// parseFlags reads a value of MAKEFLAGS.
func (o *options) parseFlags(flags string) {
	words := fields(strings.NewReplacer(`\\`, `\`, `\ `, "\x00", "$$", "$").Replace(flags))
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], "\x00", " ")
	}
	if len(words) > 0 && words[0][0] != '-' && !strings.Contains(words[0], "=") {
		words[0] = "-" + words[0]
	}
	o.parseWords(words)
}

// flags returns the MAKEFLAGS that a nested make inherits.
func (o *options) flags() string {
	words := []string{""}
	if o.environmentWins {
		words[0] += "e"
	}
	if o.dryRun {
		words[0] += "n"
	}
	for _, folder := range o.includeDirs {
		words = append(words, "-I"+folder)
	}
	if len(o.assignments) > 0 {
		words = slices.Concat(words, []string{"--"}, o.assignments)
	}
	for i, word := range words {
		word = strings.ReplaceAll(word, `\`, `\\`)
		word = strings.ReplaceAll(word, "$", "$$")
		words[i] = strings.ReplaceAll(word, " ", `\ `)
	}
	return strings.Join(words, " ")
}
