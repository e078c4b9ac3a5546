// Package hook is the decision chain. Decide takes a line and gives a verdict, and does nothing else:
//
//	lex → effects → floor → the user's policy → built-in asks → allows
//
// The driver reads the line into segments. Each effect is then assessed by where its target is and by what
// it would lose, which adds findings to those of the rules. The chain gives every finding a verdict, and
// the strictest is the line's. Asking, keeping copies and recording come after, in packages guard and prompt.
package hook

import (
	"fmt"
	"slices"

	"rein/hook/driver"
	"rein/hook/effects"
	"rein/hook/model"
	"rein/internal/redact"
	"rein/rules"
)

// Decide judges a line. It learns about the machine through world alone, and never panics.
func Decide(request model.Request, policy *rules.Policy, world model.World) (decision model.Decision) {
	defer func() {
		if fault := recover(); fault != nil {
			decision = unread("line.fault", fmt.Sprint(fault))
		}
	}()
	if len(request.Line) > model.MaxLineBytes {
		return unread("line.too-long", "")
	}
	portable(&request)
	world = drives{world}
	witness := &driver.Witness{World: world, Facts: model.Facts{Workspace: request.Workspace}}
	zones := &effects.Map{Layout: world.Layout(), Workspace: request.Workspace, Trusted: portableFolders(policy.TrustedDirs)}
	if policy.Classifier != nil {
		zones.KeyFile = portableFolder(policy.Classifier.APIKeyFile)
	}
	line := driver.Read(&request, policy, witness, zones)
	if !slices.ContainsFunc(line.Segments, func(s model.Segment) bool { return len(s.Findings) > 0 }) {
		line.Segments = append(line.Segments, model.Segment{Findings: []model.Finding{rules.Core("line.empty")}})
	}
	if redact.HasKeyMaterial(request.Line) {
		line.Segments = append(line.Segments, model.Segment{Findings: []model.Finding{rules.Core("secret.on-line")}})
	}

	assessor := assessor{zones: zones, world: witness, policy: policy, request: &request}
	chain := chain{policy: policy, actor: request.Actor}
	decision = model.Decision{Parsed: line.Parsed, Needs: line.Needs, Segments: line.Segments, Directive: model.Inherit}
	for i := range line.Segments {
		assessor.assess(&line.Segments[i])
		chain.judge(&line.Segments[i], &decision)
	}
	if decision.Category == "" {
		decision.Category = model.ReadOnly
	}
	if decision.Verdict != model.Deny {
		decision.Keep = assessor.kept()
	}
	decision.Facts = witness.Facts
	return decision
}

// unread is the decision on a line that was not judged. No policy lifts it.
func unread(rule, detail string) model.Decision {
	finding := rules.Core(rule)
	finding.Detail, finding.Verdict, finding.Risk, finding.Step = detail, model.Ask, model.High, model.StepDefault
	return model.Decision{Finding: finding, Directive: model.Inherit, Segments: []model.Segment{{Findings: []model.Finding{finding}}}}
}
