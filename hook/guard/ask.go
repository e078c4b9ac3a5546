package guard

import "rein/hook/prompt"

// Answer is what came of a verdict that stops a line.
type Answer int

// The answers.
const (
	NotAsked   Answer = iota // the verdict stood
	Yes                      // a human let the line run
	No                       // a human refused it
	Cancelled                // a human broke off the question
	NoTerminal               // there was nobody to ask, so the line was refused
	Paused                   // the guard was paused, so the line ran
)

// Ask puts the question about a line on the controlling terminal.
func (j *Judgement) Ask() Answer {
	switch prompt.Ask(&j.Request, &j.Decision) {
	case prompt.Yes:
		return Yes
	case prompt.Cancelled:
		return Cancelled
	case prompt.NoTerminal:
		return NoTerminal
	default:
		return No
	}
}
