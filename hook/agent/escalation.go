package agent

import (
	"slices"

	"rein/hook/effects"
	"rein/hook/model"
)

// holdEscalation makes a call that would leave the host's sandbox a question for a human, unless it is routine work on
// files that are all in trusted folders.
func holdEscalation(d *model.Decision, trusted []string) {
	if d.Verdict == model.Allow && d.Risk == model.Low && staysWithin(d, trusted) {
		return
	}
	finding := model.Finding{
		Rule: "sandbox.escalation", Category: d.Category, Class: model.Elevated, Verdict: model.Ask, Risk: model.High, Step: model.StepDefault,
		Reason: "asks to leave the sandbox, and may touch more than trusted folders", Safer: "run it inside the sandbox",
	}
	d.Segments = append(d.Segments, model.Segment{Findings: []model.Finding{finding}})
	if d.Verdict != model.Ask {
		d.Finding = finding
	}
	d.Risk = model.High
}

func staysWithin(d *model.Decision, trusted []string) bool {
	targets := 0
	for i := range d.Segments {
		segment := &d.Segments[i]
		// A build or a git hook runs code whose targets are not on the line.
		if slices.ContainsFunc(segment.Findings, func(f model.Finding) bool {
			return f.Category != model.ReadOnly && f.Category != model.FileEdit
		}) {
			return false
		}
		for _, effect := range segment.Effects {
			if effects.IsSink(effect.Path) {
				continue
			}
			within := func(folder string) bool { return effects.Within(effect.Path, folder) }
			if targets++; effect.Place != model.Local || !slices.ContainsFunc(trusted, within) {
				return false
			}
		}
	}
	return targets > 0
}
