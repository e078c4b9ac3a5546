package agent

import (
	"slices"
	"strings"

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
		if !accountedFor(segment) {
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

// accountedFor reports whether a command's effects are all that it does. A build runs the project's code, git runs its
// hooks and filters, and a program with no effect on files, such as `kubectl get`, works on something else.
func accountedFor(segment *model.Segment) bool {
	return !slices.ContainsFunc(segment.Findings, func(f model.Finding) bool {
		onFiles := f.Category == model.ReadOnly || f.Category == model.FileEdit
		inShell := f.Rule == "shell.builtin" || f.Rule == "line.empty"
		return !onFiles || strings.HasPrefix(f.Rule, "git.") || len(segment.Effects) == 0 && !inShell
	})
}
