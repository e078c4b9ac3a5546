package bashlex

import (
	"mvdan.cc/sh/v3/syntax"

	"rein/hook/lex"
	"rein/hook/model"
)

// A loop over at most this many words is read once for each.
const maxUnrolled = 64

// branches collects the ways through a construct of which exactly one is taken.
type branches struct {
	l        *lexer
	outcomes []outcome
	// leaving is the mildest jump of the branches that jumped.
	leaving jump
}

func (b *branches) add(run func()) {
	l := b.l
	start, before := l.scope.mark(), l.leaving
	l.leaving, l.stranded = staying, ""
	run()
	l.strand()
	result := l.scope.detach(start)
	l.budget.Spend(0, len(result.changes))
	if l.leaving <= leavingLoop {
		b.outcomes = append(b.outcomes, result)
	} else if b.leaving == staying || l.leaving < b.leaving {
		b.leaving = l.leaving
	}
	l.leaving = before
}

// skip adds the way on which nothing runs.
func (b *branches) skip() { b.outcomes = append(b.outcomes, outcome{dir: b.l.scope.dir}) }

func (b *branches) join() {
	b.l.scope.merge(b.outcomes)
	if len(b.outcomes) == 0 {
		b.l.leaving = max(b.l.leaving, b.leaving)
	}
}

// perhaps lexes code that may or may not run.
func (l *lexer) perhaps(run func()) {
	ways := branches{l: l}
	ways.add(run)
	ways.skip()
	ways.join()
}

func (l *lexer) ifClause(node *syntax.IfClause) {
	ways, settled := branches{l: l}, false
	for ; node != nil; node = node.Else {
		body := func() { l.nested(node.Then) }
		if settled {
			l.unreachable(func() { l.nested(node.Cond); body() })
			continue
		}
		before := l.scope.dir
		status := l.nested(node.Cond)
		if status == lex.Failed {
			l.unreachable(body)
		} else {
			ways.add(body)
		}
		if settled = status == lex.Succeeded; !settled {
			l.scope.dir, l.stranded = before, ""
		}
	}
	if !settled {
		ways.skip()
	}
	ways.join()
}

func (l *lexer) caseClause(node *syntax.CaseClause) {
	subject := l.word(node.Word)
	ways, settled, falling := branches{l: l}, false, false
	for _, item := range node.Items {
		status := lex.Failed
		for _, pattern := range item.Patterns {
			status = or(status, l.matches(subject, pattern))
		}
		body := func() { l.nested(item.Stmts) }
		if !falling && (settled || status == lex.Failed) {
			l.unreachable(body)
			continue
		}
		ways.add(body)
		falling = item.Op == syntax.Fallthrough
		settled = settled || status == lex.Succeeded && item.Op != syntax.Resume
	}
	if !settled {
		ways.skip()
	}
	ways.join()
}

func (l *lexer) whileLoop(node *syntax.WhileClause) {
	status := l.nested(node.Cond)
	if node.Until {
		status = not(status)
	}
	if status == lex.Failed {
		l.unreachable(func() { l.nested(node.Do) })
		return
	}
	l.repeated(node.Do, status == lex.Succeeded)
}

// repeated lexes the body of a loop that runs an unknown number of times.
func (l *lexer) repeated(body []*syntax.Stmt, endless bool) {
	strays, exits := l.strays, l.exits
	l.jobs = 0
	l.perhaps(func() { l.nested(body) })
	if endless && (l.jobs > 0 || l.strays > strays) && l.exits == exits {
		l.host.Raise("shell.endless-spawn", "")
	}
}

func (l *lexer) forLoop(node *syntax.ForClause) {
	loop, ok := node.Loop.(*syntax.WordIter)
	if !ok {
		l.substitutions(node.Loop)
		counted, _ := node.Loop.(*syntax.CStyleLoop)
		l.repeated(node.Do, counted != nil && (counted.Cond == nil || constant(counted.Cond) == lex.Succeeded))
		return
	}
	var items []model.Word
	if !loop.InPos.IsValid() {
		items = l.variable("@")
	}
	for _, item := range loop.Items {
		items = l.fields(items, item)
	}
	for i, item := range items {
		if i == maxUnrolled || !l.budget.Leisurely() && i < len(items)-1 {
			l.setVar(loop.Name.Value, model.Word{Text: tainted(items[i:])})
			l.repeated(node.Do, false)
			return
		}
		l.setVar(loop.Name.Value, item)
		l.nested(node.Do)
		if l.leaving == leavingLoop {
			l.leaving = staying
		}
	}
	if len(items) == 0 {
		l.unreachable(func() { l.setVar(loop.Name.Value, unknownValue...); l.nested(node.Do) })
	}
}
