package agent

import (
	"fmt"

	"rein/hook/model"
	"rein/internal/plain"
	"rein/internal/redact"
)

// explain words a decision: for the user if it asks, and for the model if it denies.
func explain(decision *model.Decision) string {
	text := "rein: this command " + decision.Reason
	if decision.Detail != "" {
		text += fmt.Sprintf(": %.600s", redact.Text(model.Show(decision.Detail)))
	}
	text += " (rule " + decision.Rule + ")."
	if decision.Verdict.Stops() && decision.Safer != "" {
		text += " Safer: " + decision.Safer + "."
	}
	if decision.Verdict == model.Deny {
		text += " No part of it was run. If there is no safer way, stop and ask the user."
	}
	return plain.Line(text)
}
