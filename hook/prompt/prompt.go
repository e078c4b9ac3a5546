// Package prompt tells a person at a terminal why a line was stopped, and takes their answer.
//
// Only a y that is pressed after the question is on the screen is a yes. All
// that comes from the line or from a rule is escaped before it is shown.
package prompt

import (
	"fmt"
	"os"
	"strings"

	"rein/hook/model"
)

// Answer is how a question ended.
type Answer int

// The answers.
const (
	No Answer = iota
	Yes
	Cancelled // by Ctrl-C, or because the terminal went away
	NoTerminal
)

// Ask puts the question about a line on the controlling terminal.
func Ask(req *model.Request, decision *model.Decision) Answer {
	tty, err := openTerminal()
	if err != nil {
		fmt.Fprint(os.Stderr, palette{}.explain("not run, as there is no terminal to ask on", req, decision),
			"  To be asked, enter the line in a terminal.\n")
		return NoTerminal
	}
	defer tty.close()
	colors := choosePalette()
	tty.discardInput()
	tty.print(colors.explain(questionTitle, req, decision) + colors.bold("Run it? [y/N] "))
	keys, err := tty.readKeys()
	answer := interpret(keys)
	if err != nil {
		answer = Cancelled
	}
	if answer == Yes {
		tty.print("yes\n")
	} else {
		tty.print("no\nrein: not run. To run it after all, enter it again and press y.\n")
	}
	return answer
}

// interpret reads the keys that arrived together. Any more than a word is a paste, not an answer.
func interpret(keys string) Answer {
	if strings.HasPrefix(keys, "\x03") {
		return Cancelled
	}
	if word := strings.ToLower(strings.TrimRight(keys, "\r\n")); word == "y" || word == "yes" {
		return Yes
	}
	return No
}

// Refuse says why a line is denied. Like Ctrl-C, it drops whatever was typed or pasted after the line.
func Refuse(req *model.Request, decision *model.Decision) {
	tty, err := openTerminal()
	if err != nil {
		fmt.Fprint(os.Stderr, palette{}.refusal(req, decision))
		return
	}
	defer tty.close()
	tty.discardInput()
	tty.print(choosePalette().refusal(req, decision))
}

const questionTitle = "check this line before it runs"

// Text returns the question or the refusal without colour, for a shim that has the terminal itself.
func Text(req *model.Request, decision *model.Decision) string {
	if decision.Verdict == model.Deny {
		return palette{}.refusal(req, decision)
	}
	return palette{}.explain(questionTitle, req, decision)
}
