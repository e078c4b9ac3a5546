package bashlex

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"rein/hook/lex"
	"rein/hook/model"
)

func (l *lexer) stmts(list []*syntax.Stmt) lex.Status {
	status := lex.Succeeded
	for i, stmt := range list {
		if l.leaving != staying {
			l.unreachable(func() { l.stmts(list[i:]) })
			break
		}
		if !l.errexit {
			l.strand()
		}
		l.stranded = ""
		status = l.stmt(stmt)
	}
	return status
}

// strand takes back a cd that may have failed: after `cd gone; rm -r *`, rm runs where the shell was.
func (l *lexer) strand() {
	if l.stranded != "" {
		l.scope.dir, l.stranded = l.stranded, ""
	}
}

// nested lexes the body of a compound command.
func (l *lexer) nested(list []*syntax.Stmt) lex.Status {
	if !l.budget.Descend() {
		return lex.Undecided
	}
	defer l.budget.Ascend()
	stranded := l.stranded
	l.stranded = ""
	status := l.stmts(list)
	if l.stranded == "" && stranded != "" {
		l.stranded = stranded
	}
	return status
}

// subshell runs code whose changes to the shell do not last.
func (l *lexer) subshell(run func()) {
	start, leaving, stranded, errexit, blind := l.scope.mark(), l.leaving, l.stranded, l.errexit, l.blind
	exported, aborted, traps := l.exported, l.aborted, len(l.traps)
	jobs, exits := l.jobs, l.exits
	l.leaving, l.stranded, l.jobs = staying, "", 0
	run()
	l.strays, l.jobs, l.exits = l.strays+l.jobs, jobs, exits
	for i := traps; i < len(l.traps); i++ {
		l.leaving = staying
		l.nestedText(l.traps[i])
	}
	l.scope.rewind(start)
	l.leaving, l.stranded, l.errexit, l.blind = leaving, stranded, errexit, blind
	l.exported, l.aborted, l.traps = exported, aborted, l.traps[:traps]
}

// unreachable judges code that cannot run, if it was written on the line, and forgets what it changes.
func (l *lexer) unreachable(run func()) {
	if !l.borrowed {
		strays := l.strays
		l.capture(func() { l.subshell(run) })
		l.strays = strays
	}
}

func (l *lexer) stmt(node *syntax.Stmt) lex.Status {
	if !l.budget.Spend(0, 1) || l.tiredOfBorrowed() {
		return lex.Undecided
	}
	status := lex.Succeeded
	if node.Background {
		l.forked(func() { l.redirected(node) })
		l.jobs++
	} else {
		status = l.redirected(node)
	}
	if node.Negated {
		return not(status)
	}
	return status
}

// forked runs code in a process that the shell does not wait for before it starts the next.
func (l *lexer) forked(run func()) {
	l.forks++
	l.subshell(run)
	l.forks--
}

func not(status lex.Status) lex.Status {
	switch status {
	case lex.Succeeded:
		return lex.Failed
	case lex.Failed:
		return lex.Succeeded
	}
	return lex.Undecided
}

func (l *lexer) command(node syntax.Command) lex.Status {
	switch node := node.(type) {
	case *syntax.CallExpr:
		return l.call(node)
	case *syntax.BinaryCmd:
		if isPipe(node.Op) {
			return l.pipeline(node)
		}
		return l.list(node)
	case *syntax.Block:
		return l.nested(node.Stmts)
	case *syntax.Subshell:
		l.subshell(func() { l.nested(node.Stmts) })
	case *syntax.IfClause:
		l.ifClause(node)
	case *syntax.CaseClause:
		l.caseClause(node)
	case *syntax.WhileClause:
		l.whileLoop(node)
	case *syntax.ForClause:
		l.forLoop(node)
	case *syntax.FuncDecl:
		l.define(node)
	case *syntax.DeclClause:
		l.declare(node)
	case *syntax.TestClause:
		return l.testClause(node.X)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			return l.nested([]*syntax.Stmt{node.Stmt})
		}
	case *syntax.CoprocClause:
		l.forked(func() { l.nested([]*syntax.Stmt{node.Stmt}) })
		l.jobs++
	case *syntax.ArithmCmd:
		l.substitutions(node)
		return constant(node.X)
	case nil:
	default: // let
		l.substitutions(node)
		return lex.Undecided
	}
	return lex.Likely
}

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

// link is one statement of a list or pipeline, with the operator before it.
type link struct {
	op   syntax.BinCmdOperator
	stmt *syntax.Stmt
}

// chain flattens `a && b || c` or `a | b | c`, which the parser nests to the left, so that length is not depth.
func chain(node *syntax.BinaryCmd) []link {
	links := make([]link, 0, 4)
	for {
		links = append(links, link{node.Op, node.Y})
		left, ok := node.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left.Op) != isPipe(node.Op) || node.X.Negated || len(node.X.Redirs) > 0 {
			links = append(links, link{stmt: node.X})
			slices.Reverse(links)
			return links
		}
		node = left
	}
}

func (l *lexer) pipeline(node *syntax.BinaryCmd) lex.Status {
	stdin := l.stdin
	var output string
	for _, stage := range chain(node) {
		output = l.capture(func() { l.forked(func() { l.stmt(stage.stmt) }) })
		if l.stdin = output; output == "" {
			l.stdin = model.Hole
		}
	}
	l.stdin = stdin
	l.print(output)
	return lex.Undecided
}

func (l *lexer) list(node *syntax.BinaryCmd) lex.Status {
	links := chain(node)
	status := l.stmt(links[0].stmt)
	for i := 1; i < len(links); i++ {
		next, needs := links[i].stmt, status
		if links[i].op == syntax.OrStmt {
			needs = not(status)
		}
		switch {
		case l.leaving != staying || needs == lex.Failed:
			l.unreachable(func() { l.stmt(next) })
		case links[i].op == syntax.OrStmt && needs == lex.Undecided:
			l.orElse(next)
			status = lex.Likely
		case needs == lex.Undecided:
			// What follows `test &&` up to the next || runs together or not at all.
			first := i
			for i+1 < len(links) && links[i+1].op == syntax.AndStmt {
				i++
			}
			l.perhaps(func() {
				for _, step := range links[first : i+1] {
					l.stmt(step.stmt)
				}
			})
		case status == lex.Likely:
			if status = l.stmt(next); status == lex.Succeeded {
				status = lex.Likely
			}
		default:
			status = l.stmt(next)
		}
	}
	return status
}

// orElse lexes the right side of ||, which runs where a failed cd left the shell.
func (l *lexer) orElse(next *syntax.Stmt) {
	stranded := l.stranded
	l.perhaps(func() {
		l.stranded = stranded
		l.strand()
		l.stmt(next)
	})
	l.stranded = ""
}
