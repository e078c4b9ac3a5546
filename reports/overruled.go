package reports

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"rein/analyze"
	"rein/hook/model"
	"rein/internal/journal"
	"rein/internal/redact"
	"rein/rules"
	"rein/rules/schema"
)

const (
	// A rule is always overruled if it has had this many yeses, and no no.
	enoughYeses = 3
	maxExamples = 5
)

// Quieter is a rule whose question people always answer with yes.
type Quieter struct {
	Rule  string      `json:"rule"`
	Actor model.Actor `json:"actor"`
	Yeses int         `json:"yeses"`
	// Snippet is configuration that would stop the question, or a comment that says why there is none.
	Snippet string `json:"snippet"`

	refused bool
	// commands are some that were approved, and programs the names of all.
	commands [][]string
	programs []string
}

type overrulings map[[2]string]*Quieter

func (o overrulings) add(e *analyze.Entry) {
	if e.Format != analyze.Rein || e.Rule == "" || e.Source != journal.HumanAllow && e.Source != journal.HumanDeny {
		return
	}
	e = e.Clone()
	key := [2]string{e.Rule, string(e.Actor)}
	if o[key] == nil {
		o[key] = &Quieter{Rule: e.Rule, Actor: e.Actor}
	}
	q := o[key]
	if q.refused = q.refused || e.Source == journal.HumanDeny; q.refused {
		return
	}
	if q.Yeses++; e.Evidence() != nil {
		return
	}
	at := slices.IndexFunc(e.Commands, func(c journal.Command) bool { return len(c.Argv) > 0 && slices.Contains(c.Rules, e.Rule) })
	if at < 0 {
		return
	}
	argv := e.Commands[at].Argv
	if !slices.Contains(q.programs, programOf(argv)) {
		q.programs = append(q.programs, programOf(argv))
	}
	if len(q.commands) < maxExamples && !slices.ContainsFunc(q.commands, func(known []string) bool { return slices.Equal(known, argv) }) {
		q.commands = append(q.commands, argv)
	}
}

func programOf(argv []string) string { return strings.ToLower(path.Base(argv[0])) }

// narrowed returns a rule's programs without those that nobody approved, as one rule may cover dozens.
// If one that was approved goes by another name there, it returns them all.
func (q *Quieter) narrowed(entries []string) []string {
	var kept []string
	for _, program := range q.programs {
		before := len(kept)
		for _, entry := range entries {
			if names, _, _ := strings.Cut(entry, " "); slices.Contains(strings.Split(names, "|"), program) {
				kept = append(kept, program+entry[len(names):])
			}
		}
		if len(kept) == before {
			return entries
		}
	}
	if len(kept) == 0 {
		return entries
	}
	return kept
}

func (o overrulings) always() []*Quieter {
	list := []*Quieter{}
	for _, q := range o {
		if !q.refused && q.Yeses >= enoughYeses {
			q.Snippet, list = q.snippet(), append(list, q)
		}
	}
	slices.SortFunc(list, func(a, b *Quieter) int {
		return cmp.Or(b.Yeses-a.Yeses, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Actor, b.Actor))
	})
	return list
}

// snippet is a rule of the user's own with the built-in rule's condition. A rule about paths covers too much
// for that, so it is lifted only for the commands that were approved.
func (q *Quieter) snippet() string {
	builtin := rules.Builtin()
	at := slices.IndexFunc(builtin, func(rule schema.Rule) bool { return rule.ID == q.Rule })
	if at < 0 {
		return "# This is no built-in rule: change it where it is written."
	}
	rule := builtin[at]
	if q.Actor != model.Person && rule.Category.Locked() {
		return fmt.Sprintf("# No setting lifts this for an agent: %s is a locked category.", rule.Category)
	}
	programs, conditions := q.narrowed(rule.Programs), []string{cmp.Or(rule.When, "true")}
	if len(programs) == 0 {
		conditions = nil
		for _, argv := range q.commands {
			if program := programOf(argv); strings.Trim(program, "<>") != "" && !slices.ContainsFunc(argv, isHidden) {
				programs = append(programs, program)
				conditions = append(conditions, fmt.Sprintf(`program == %q && join(words, " ") == %q`, program, strings.Join(argv[1:], " ")))
			}
		}
	}
	if len(programs) == 0 {
		return "# This is about a redirection, a whole line or words that are only known at run time, which no rule of your own can name."
	}
	quoted := make([]string, len(programs))
	for i, program := range programs {
		quoted[i] = strconv.Quote(program)
	}
	slices.Sort(quoted)
	return fmt.Sprintf("rules:\n  - id: quiet.%s.%s\n    programs: [%s]\n    when: %q\n    verdict: pass", q.Rule, q.Actor,
		strings.Join(slices.Compact(quoted), ", "), fmt.Sprintf("actor == %q && (%s)", q.Actor, strings.Join(conditions, " || ")))
}

// isHidden reports whether a recorded word is not the real one: it was unknown, masked or redacted.
func isHidden(word string) bool {
	return strings.ContainsAny(word, "…$") || strings.Contains(word, redact.Mask)
}
