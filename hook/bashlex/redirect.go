package bashlex

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rein/hook/lex"
	"rein/hook/model"
)

// output is a redirection to a file, reported once it is known what would be written.
type output struct {
	node   *syntax.Redirect
	files  []model.Word
	stdout bool
}

// redirected lexes a statement's command with its redirections in place.
func (l *lexer) redirected(node *syntax.Stmt) lex.Status {
	if len(node.Redirs) == 0 {
		return l.command(node.Cmd)
	}
	stdin, dir := l.stdin, l.scope.dir
	var outputs []output
	for _, redirect := range node.Redirs {
		outputs = l.open(redirect, outputs)
	}
	var status lex.Status
	printed := l.capture(func() { status = l.command(node.Cmd) })
	if node.Cmd == nil { // $(<file)
		printed = l.stdin
		if len(outputs) > 0 {
			printed = ""
		}
	}
	l.stdin = stdin
	if !slices.ContainsFunc(outputs, func(out output) bool { return out.stdout }) {
		l.print(printed)
	}
	for _, out := range outputs {
		content := model.Hole
		if out.stdout {
			content = printed
		}
		l.write(out, dir, content)
	}
	return status
}

// open sets up an input, or adds an output to the list.
func (l *lexer) open(node *syntax.Redirect, outputs []output) []output {
	descriptor := ""
	if node.N != nil {
		descriptor = node.N.Value
	}
	feed := func(text string) {
		if descriptor == "" || descriptor == "0" {
			l.stdin = text
		}
	}
	switch node.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		feed(l.heredoc(node))
	case syntax.WordHdoc:
		feed(l.word(node.Word).Text + "\n")
	case syntax.RdrIn:
		for _, file := range l.fields(nil, node.Word) {
			feed(l.emit(model.Command{Redirect: "<", Words: []model.Word{file}, Dir: l.scope.dir}))
		}
	case syntax.DplIn, syntax.DplOut:
		files := l.fields(nil, node.Word)
		if node.Op == syntax.DplOut && len(files) == 1 && strings.Trim(files[0].Text, "0123456789-") != "" {
			return append(outputs, output{node, files, true})
		}
		if descriptor == "0" || descriptor == "" && node.Op == syntax.DplIn {
			l.stdin = model.Hole
			if slices.ContainsFunc(outputs, isSocket) {
				l.stdin = model.DownloadedHole
			}
		}
	default:
		out := output{node: node, stdout: descriptor == "" || descriptor == "1"}
		if !isProcess(node.Word) {
			out.files = l.fields(nil, node.Word)
		}
		return append(outputs, out)
	}
	return outputs
}

func isProcess(word *syntax.Word) bool {
	_, ok := word.Parts[0].(*syntax.ProcSubst)
	return ok
}

func isSocket(out output) bool {
	return len(out.files) == 1 && (strings.HasPrefix(out.files[0].Text, "/dev/tcp/") || strings.HasPrefix(out.files[0].Text, "/dev/udp/"))
}

func (l *lexer) write(out output, dir, content string) {
	if isProcess(out.node.Word) {
		l.substituted = content
		l.word(out.node.Word)
		l.substituted = ""
	}
	operator := ">"
	if op := out.node.Op; op == syntax.AppOut || op == syntax.AppAll || op == syntax.RdrInOut {
		operator = ">>"
	}
	for _, file := range out.files {
		if file.Text != "/dev/null" {
			l.emit(model.Command{Redirect: operator, Words: []model.Word{file}, Dir: dir, Stdin: content})
		}
	}
}

func (l *lexer) heredoc(node *syntax.Redirect) string {
	if node.Hdoc == nil {
		return "\n"
	}
	if delimiter := node.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return node.Hdoc.Lit() // a quoted delimiter leaves the body as it is
	}
	var text builder
	for _, part := range node.Hdoc.Parts {
		l.part(&text, part, inHeredoc)
	}
	return text.single().Text
}
