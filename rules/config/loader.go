package config

import (
	"fmt"
	"slices"

	"rein/rules"
)

const (
	maxProblems    = 10
	maxProblemText = 300
)

// loader gathers what one file says, and what is wrong with it.
type loader struct {
	Source
	content
	// lines is the file's text.
	lines []string
	// mistakes counts the problems that are not warnings.
	mistakes int
	// spent is the work that a project file has asked for so far.
	spent int
}

func (s Source) parse(data []byte) *content {
	l := loader{Source: s}
	if root := l.document(data); root != nil {
		l.settings(root)
	}
	return l.finish()
}

func (l *loader) mistake(line int, format string, args ...any) {
	l.mistakes++
	l.problems = append(l.problems, Problem{File: l.path, Line: line, Text: clip(fmt.Sprintf(format, args...), maxProblemText)})
}

func (l *loader) warn(line int, format string, args ...any) {
	l.problems = append(l.problems, Problem{
		File: l.path, Line: line, Text: clip(fmt.Sprintf(format, args...), maxProblemText), Warning: true,
	})
}

// loosens drops an entry of a project file.
func (l *loader) loosens(line int, what string) {
	l.warn(line, "%s is ignored: a project file can only tighten; if you want it, put it in your own config.yaml", what)
}

func (l *loader) finish() *content {
	problems := l.problems
	if l.mistakes > 0 {
		// A warning says that the rest of the file applies, and now none of it does.
		problems = slices.DeleteFunc(problems, func(p Problem) bool { return p.Warning })
	}
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems:maxProblems],
			Problem{File: l.path, Text: fmt.Sprintf("and %d more", more), Warning: l.mistakes == 0})
	}
	if l.mistakes > 0 {
		problems = append(problems, Problem{
			File: l.path,
			Text: "not loaded; until it is fixed, none of it applies and no command is approved automatically",
		})
		return &content{policy: rules.Policy{Broken: true}, problems: problems}
	}
	loaded := l.content
	loaded.problems = problems
	if len(loaded.rules) > 0 {
		loaded.policy.Rules = rules.NewSet(loaded.rules)
	}
	return &loaded
}

func clip(text string, limit int) string {
	for at := range text {
		if at >= limit {
			return text[:at] + "…"
		}
	}
	return text
}

// quote returns a user's text for a message. Problem.String makes it safe to print.
func quote(text string) string { return `"` + clip(text, 80) + `"` }
