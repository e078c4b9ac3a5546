// Package bashlex turns bash text into the commands that it would run.
//
// mvdan.cc/sh parses the text, and this package walks the tree as an interpreter would, except that
// nothing runs: what only a run could tell becomes a hole. It follows assignments, cd, functions,
// aliases, loops over known words, and text on its way through pipes and substitutions.
//
// Every command that is written on the line is reported, even in a branch that cannot be taken.
// The functions that the shell already had are different: they are often whole programs, so only
// the branches that this call can reach are followed.
package bashlex

import (
	"strings"

	"rein/hook/lex"
	"rein/hook/model"
)

type lexer struct {
	host   lex.Host
	budget *lex.Budget
	script *lex.Script
	scope  scope

	stdin string
	// stdout collects what is printed, if anything would read it.
	stdout *strings.Builder
	// leaving is set after a certain exit, return, break or continue.
	leaving jump
	// stranded is where the shell would be if the last cd failed, when it may.
	stranded string
	errexit  bool
	// blind is set once unread code has run in this shell, and may have set any variable.
	blind bool
	// aborted is set when ${VAR:?} would stop the command being expanded.
	aborted bool
	// substituted is what a >( ) would be fed.
	substituted string

	functions
	exported []string
	traps    []string
}

type jump uint8

const (
	staying jump = iota
	leavingLoop
	leavingFunction
	leavingShell
)

// Lex reports the commands of a script to host, and returns what the script would print.
func Lex(script *lex.Script, host lex.Host) string {
	l := lexer{host: host, budget: host.Budget(), script: script, stdin: script.Stdin}
	l.borrowed = script.Borrowed
	l.scope.dir = script.Dir
	var stdout strings.Builder
	if script.Child {
		l.stdout = &stdout
	}
	for _, pair := range script.Env {
		name, value, _ := strings.Cut(pair, "=")
		l.setVar(name, model.Word{Text: value})
		l.export(name)
	}
	if len(script.Params) > 0 {
		l.setVar("0", script.Params[0])
		l.setVar("@", script.Params[1:]...)
	}
	l.text(script.Text)
	for i := 0; i < len(l.traps); i++ {
		l.leaving = staying
		l.nestedText(l.traps[i])
	}
	l.reportUncalled()
	return stdout.String()
}

func (l *lexer) print(text string) {
	if l.stdout != nil && l.budget.Spend(0, len(text)) {
		l.stdout.WriteString(text)
	}
}

// capture returns what run prints.
func (l *lexer) capture(run func()) string {
	var captured strings.Builder
	outer := l.stdout
	l.stdout = &captured
	run()
	l.stdout = outer
	return captured.String()
}

// emit hands a command to the host, and returns its output.
func (l *lexer) emit(command model.Command) string {
	if !l.budget.Spend(1, 0) {
		return ""
	}
	command.Remote, command.Borrowed = l.script.Remote, l.borrowed
	return l.host.Run(command)
}
