// Package plan works out what must be recorded before a line runs, from the effects in its decision. It reads the disk,
// and has no say in the verdict.
package plan

import (
	"context"

	"rein/hook/effects"
	"rein/hook/model"
	"rein/internal/undo"
)

// For returns the plan for a line. For one that changes nothing, it is empty and costs no system call.
func For(ctx context.Context, request *model.Request, decision *model.Decision, zones *effects.Map) *undo.Plan {
	plan := &undo.Plan{Refs: decision.Keep.Refs}
	for _, name := range decision.Keep.Paths {
		plan.Targets = append(plan.Targets, undo.Target{Path: name, Fate: undo.Overwritten, Tree: true, Promised: decision.Keep.Needed})
	}
	addGit(ctx, plan, decision.Segments)
	return plan
}
