// Package rules says what commands mean.
//
// Which program and flags have which category, effect and risk is data: the packs that are built in,
// and the user's rules, all in the form of package schema. A Set finds the rules of one program when
// a line first names it, and compiles a condition when it is first reached, so that a process which
// judges one line pays for a handful of rules and not for all.
package rules

import (
	"slices"
	"strings"
	"sync"

	"rein/hook/model"
	"rein/rules/options"
	"rein/rules/packs"
	"rein/rules/schema"
)

// Set is a collection of rules. It is safe for concurrent use.
type Set struct {
	packs []*packs.Pack

	mu       sync.Mutex
	programs map[string]*node
}

// node holds what a Set knows of a program or subcommand.
type node struct {
	grammar     *options.Grammar
	rules       []*entry
	subcommands map[string]*node
}

// entry is a rule with whatever has been compiled of it.
type entry struct {
	*schema.Rule
	compiled expressions
}

var builtin = Set{packs: packs.All}

// NewSet returns a Set of the user's or a project's rules, which Validate has passed.
func NewSet(own []schema.Rule) *Set {
	return &Set{packs: []*packs.Pack{packs.Index(schema.Pack{Rules: own})}}
}

// Builtin returns every built-in rule, without its examples.
func Builtin() []schema.Rule {
	var all []schema.Rule
	for _, pack := range packs.All {
		all = append(all, pack.Rules...)
	}
	return all
}

// Core returns a finding of one of the rules that rein's own code raises. An unknown id is a bug, and panics.
func Core(id string) model.Finding {
	core := packs.Core.Rules
	at := slices.IndexFunc(core, func(rule schema.Rule) bool { return rule.ID == id })
	return finding(&core[at], model.FromEffect)
}

func finding(rule *schema.Rule, origin model.Origin) model.Finding {
	return model.Finding{
		Rule: rule.ID, Category: rule.Category, Class: rule.Class, Reason: rule.Reason, Safer: rule.Safer,
		Verdict: rule.Verdict, Origin: origin,
	}
}

// lookup finds a program as written, then without a version, then as one of a family: mkfs.*, [math]::*, or for a cmdlet remove-*.
func (s *Set) lookup(program string, cmdlet bool) (*node, string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	family := ""
	if kind, _, static := strings.Cut(program, "::"); static {
		family = kind + "::*"
	} else if stem, _, dotted := strings.Cut(program, "."); dotted {
		family = stem + ".*"
	} else if verb, _, dashed := strings.Cut(program, "-"); dashed && cmdlet {
		family = verb + "-*"
	}
	tried := ""
	for _, name := range [...]string{program, strings.TrimRight(program, "0123456789.-"), family} {
		if name == tried || name == "" {
			continue
		}
		if found := s.load(name); found != nil {
			return found, name
		}
		tried = name
	}
	return nil, program
}

// load returns a program's tree, building it on first use. Misses are not kept, so memory stays bounded.
func (s *Set) load(program string) *node {
	root := s.programs[program]
	if root != nil {
		return root
	}
	for _, pack := range s.packs {
		if !pack.Covers(program) {
			continue
		}
		if root == nil {
			root = newNode()
		}
		for i := range pack.Syntax {
			syntax := &pack.Syntax[i]
			root.each(program, syntax.Programs, func(n *node) { merge(&n.grammar.Syntax, syntax) })
		}
		for i := range pack.Rules {
			var shared *entry
			root.each(program, pack.Rules[i].Programs, func(n *node) {
				if shared == nil {
					shared = &entry{Rule: &pack.Rules[i]}
				}
				n.rules = append(n.rules, shared)
			})
		}
	}
	if root != nil {
		if s.programs == nil {
			s.programs = map[string]*node{}
		}
		s.programs[program] = root
	}
	return root
}

func newNode() *node { return &node{grammar: &options.Grammar{}} }

// each visits the node of every entry of a `programs` list that is for this program.
func (n *node) each(program string, entries []string, visit func(*node)) {
	for _, text := range entries {
		names, subcommands, _ := strings.Cut(text, " ")
		if !strings.Contains(names, program) {
			continue
		}
		for name := range strings.SplitSeq(names, "|") {
			if name == program {
				n.descend(subcommands, visit)
			}
		}
	}
}

func (n *node) descend(subcommands string, visit func(*node)) {
	names, rest, _ := strings.Cut(strings.TrimSpace(subcommands), " ")
	if names == "" {
		visit(n)
		return
	}
	if n.subcommands == nil {
		n.subcommands, n.grammar.Subcommands = map[string]*node{}, map[string]*options.Grammar{}
	}
	for name := range strings.SplitSeq(names, "|") {
		sub := n.subcommands[name]
		if sub == nil {
			sub = newNode()
			n.subcommands[name], n.grammar.Subcommands[name] = sub, sub.grammar
		}
		sub.descend(rest, visit)
	}
}

// merge lets several entries, even of several packs, describe one program.
func merge(into, from *schema.Syntax) {
	join := func(list *[]string, more []string) {
		if len(*list) > 0 {
			more = slices.Concat(*list, more)
		}
		*list = more
	}
	join(&into.Values, from.Values)
	join(&into.Global, from.Global)
	join(&into.Pairs, from.Pairs)
	join(&into.Attached, from.Attached)
	join(&into.Long, from.Long)
	join(&into.Last, from.Last)
	join(&into.Chdir, from.Chdir)
	join(&into.Help, from.Help)
	into.OptionsEnd = max(into.OptionsEnd, from.OptionsEnd)
	into.SingleDash = into.SingleDash || from.SingleDash
	into.Cmdlet, into.Slashes = into.Cmdlet || from.Cmdlet, into.Slashes || from.Slashes
	into.Bundle = into.Bundle || from.Bundle
}
