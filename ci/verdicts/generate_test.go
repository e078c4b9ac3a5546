//go:build linux

package verdicts

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// The forms of generated lines. These lines really run, so none may be able to leave its folder:
//
//   - Every name, link target and line of the file `names` is relative and has no "..".
//   - A variable is always a whole quoted word, so an empty one names nothing.
//   - The one `cd ..` follows a `cd` into a named folder that succeeded, with no other `cd` between them.
//
// A word in capitals is filled in by generator.expand.
var (
	fileForms = []string{
		"touch FILE", "mkdir FOLDER", "mkdir -p FOLDER", "cp FILE FILE", "cp FILE FOLDER",
		"mv FILE FILE", "mv FILE FOLDER", "rm FILE", "rm -f *.txt", "rm -rf FOLDER",
		"echo x > FILE", "echo x >> FILE", "echo x | tee FILE", "cat FILE 2> FILE",
	}
	treeForms = []string{"cp -r FOLDER FOLDER", "mv FOLDER FOLDER"}
	linkForms = []string{
		"ln -s FILE link; echo x > link", "ln -s FOLDER way; touch way/a.txt", "ln -sf FILE FILE", "ln -sfn FOLDER FOLDER", "ln -s FILE FOLDER",
		"echo x > to-a", "rm to-a", "mv to-a FILE", "cp FILE to-d", "rm -rf to-d/",
	}
	cdForms = []string{
		"cd FOLDER; STEP", "cd FOLDER && STEP", "cd FOLDER || STEP", "cd FOLDER || exit; STEP", "if cd FOLDER; then PLAIN; cd ..; fi",
		"( cd FOLDER; STEP )", "cd FOLDER | cat", "cd FOLDER", "TEST && cd FOLDER; STEP", "cd FOLDER; cd FOLDER; STEP",
	}
	branchForms = []string{
		"TEST && STEP", "TEST || STEP", "TEST && { STEP; } || { STEP; }", "if TEST; then STEP; fi", "if TEST; then STEP; else STEP; fi",
		"if TEST; then v=FILE; elif TEST; then v=FILE; fi; touch \"$v\"", "case FILE in a*) STEP ;; */*) STEP ;; *) STEP ;; esac",
	}
	loopForms = []string{
		"for i in 1 2; do STEP; done", `for v in FILE FILE; do USE; STEP; done`, `for v in *.txt; do USE; done`,
		`for v in FILE FILE; do TEST && break; STEP; done; USE`, `for v in FILE FILE; do TEST || continue; USE; STEP; done`,
		`for i in 1 2; do USE; v=FILE; done`, `while read -r v; do USE; STEP; done < names`,
		`printf '%s\n' FILE FILE | while read -r v; do USE; done`, "while TEST; do STEP; break; done",
	}
	// A function's body never calls a function that was defined outside it, so every line ends.
	functionForms = []string{
		"NAME() { STEP; }; NAME", "NAME() { STEP; }; STEP", "NAME() { STEP; }; NAME; NAME", `NAME() { touch "$1"; STEP; }; NAME FILE`,
		"NAME() { TEST && return; STEP; }; NAME", "NAME() { local v=FILE; USE; }; NAME; USE", "NAME() { v=FILE; }; NAME; USE",
		"( STEP; STEP )", "(v=FILE); USE", "{ STEP; } > FILE", `: "$( STEP )"`,
	}

	wordChoices = map[string][]string{
		"FILE":   {"a.txt", "b.txt", "new.txt", "d/a.txt", "e/new.txt"},
		"FOLDER": {"d", "e", "d/d", "absent", "absent/d"},
		"TEST":   {"true", "false", "[ -f FILE ]", "[ -d FOLDER ]", "[ ! -e FILE ]", "grep -q x FILE", "mkdir FOLDER"},
		"USE":    {`touch "$v"`, `rm -f "$v"`, `echo x > "$v"`, `cp "$v" FOLDER`},
		"PLAIN":  fileForms,
	}
	placeholder = regexp.MustCompile(`[A-Z]{3,}`)
)

// generator writes harmless lines from fileForms and some other forms.
type generator struct {
	random    *rand.Rand
	forms     []string
	functions int
}

func (g *generator) line() string {
	g.functions = 0
	line := g.expand(pick(g.random, "STEP; PLAIN", "STEP; STEP", "PLAIN; STEP; PLAIN"), 1+g.random.IntN(2))
	if strings.Contains(line, "$v") {
		return "v=b.txt; " + line
	}
	return line
}

// expand fills in a form. depth is how many compound forms may still nest.
func (g *generator) expand(form string, depth int) string {
	function := ""
	return placeholder.ReplaceAllStringFunc(form, func(word string) string {
		switch {
		case word == "NAME":
			if function == "" {
				g.functions++
				function = fmt.Sprint("f", g.functions)
			}
			return function
		case word != "STEP":
			return g.expand(pick(g.random, wordChoices[word]...), 0)
		case depth > 0 && g.random.IntN(4) > 0:
			return g.expand(pick(g.random, g.forms...), depth-1)
		}
		return g.expand("PLAIN", 0)
	})
}
