package hook

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"rein/hook/effects"
	"rein/hook/model"
	"rein/rules"
)

// outcome is a row of the table of losses.
type outcome uint8

const (
	losesNothing outcome = iota
	keptFirst
	lost
)

// look asks the world, with what every look has to know of the session.
func (a *assessor) look(look model.Look) model.Stake {
	look.Since, look.Lasting = a.request.SessionStart, a.lasting()
	return a.world.Look(&look)
}

func (a *assessor) lasting() []string {
	return append([]string{a.zones.Home, a.zones.Workspace}, a.zones.Trusted...)
}

// outcome places a stake in the table. doubt says why the disk may be different by the time the command runs.
func (a *assessor) outcome(stake *model.Stake, doubt string) outcome {
	switch {
	case doubt != "":
		return lost
	case stake.Nothing():
		return losesNothing
	case stake.Unfinished != "" || stake.Wide || stake.Secrets+stake.Staged > 0 || a.policy.NoCopies:
		return lost
	case a.keep.Bytes+stake.Keep.Bytes > model.MaxKeptBytes:
		return lost
	}
	return keptFirst
}

// hold adds to what is copied before the line runs.
func (a *assessor) hold(stake *model.Stake, needed bool) {
	if a.policy.NoCopies {
		return
	}
	a.keep.Paths = append(a.keep.Paths, stake.Keep.Paths...)
	a.keep.Refs = append(a.keep.Refs, stake.Keep.Refs...)
	a.keep.Bytes += stake.Keep.Bytes
	a.keep.Needed = a.keep.Needed || needed
}

// kept returns what to copy, with no path beneath another.
func (a *assessor) kept() model.Keep {
	keep := a.keep
	keep.Paths = nil
	byFolder := func(i int) string { return strings.ReplaceAll(a.keep.Paths[i], "/", "\x00") }
	sort.SliceStable(a.keep.Paths, func(i, j int) bool { return byFolder(i) < byFolder(j) })
	for _, name := range a.keep.Paths {
		if n := len(keep.Paths); n == 0 || !effects.Within(name, keep.Paths[n-1]) {
			keep.Paths = append(keep.Paths, name)
		}
	}
	return keep
}

func lookOf(segment *model.Segment, kinds ...model.LookKind) *model.Look {
	for i := range segment.Looks {
		if slices.Contains(kinds, segment.Looks[i].Kind) {
			return &segment.Looks[i]
		}
	}
	return nil
}

// inside reports whether a target is in the workspace, a trusted or a temp folder.
func (a *assessor) inside(effect *model.Effect) bool {
	if effect.Pattern != "" && strings.Contains(effect.Pattern+"/", "/../") {
		return false
	}
	if a.zones.Temporary(effect.Path, a.lasting()) || effect.Find != nil && slices.Contains(a.zones.Temp, effect.Path) {
		return true
	}
	return a.zones.Zone(effect) == effects.Routine && !slices.Contains(a.zones.Temp, effect.Path)
}

// assessDeletes judges the local targets that a segment deletes or moves something over.
func (a *assessor) assessDeletes(segment *model.Segment, targets []model.Effect) {
	var inside, elsewhere []model.Effect
	for i := range targets {
		switch target := &targets[i]; {
		case target.Op == model.Replace && a.world.Kind(target.Path) != model.File && !a.movedInto(target):
		case a.inside(target) || a.madeByLine(target):
			inside = append(inside, *target)
		default:
			elsewhere = append(elsewhere, *target)
		}
	}
	if len(inside) > 0 {
		a.assessTargets(segment, inside, true)
	}
	if len(elsewhere) > 0 {
		a.assessTargets(segment, elsewhere, false)
	}
}

func (a *assessor) assessTargets(segment *model.Segment, targets []model.Effect, inside bool) {
	shreds, overwrites := lookOf(segment, model.LookShred), targets[0].Op == model.Replace
	look := model.Look{Kind: model.LookFiles}
	named, doubt := true, ""
	for i := range targets {
		target := &targets[i]
		named = named && target.Pattern == "" && target.Find == nil && (!target.Recursive || a.namesAFile(target, inside))
		if a.takenFrom(target.Spared) {
			target.Spared = ""
		}
		if !a.madeByLine(target) {
			look.Effects = append(look.Effects, *target)
		}
		look.Effects = append(look.Effects, a.movedSources(target)...)
		doubt = cmp.Or(doubt, a.disturbed(target))
	}
	var stake model.Stake
	if len(look.Effects) > 0 {
		stake = a.look(look)
	}
	doubt = cmp.Or(doubt, a.shifted(targets, &stake))
	result := a.outcome(&stake, doubt)
	if !inside && (!stake.Caches || doubt != "") && (!overwrites || result != losesNothing) {
		result = lost
	}
	if shreds != nil {
		temporary := !slices.ContainsFunc(targets, func(t model.Effect) bool { return !a.zones.Temporary(t.Path, a.lasting()) })
		finding := findingOf(segment, shreds.Rule)
		if finding.Detail = a.detail(finding, targets, &stake, doubt); result == losesNothing && temporary && !stake.Tracked &&
			len(targets) == len(segment.Effects) {
			finding.Class = model.Unproven
		}
		return
	}
	rule := deleteOutcome(result, named && (!overwrites || !inside), overwrites)
	if rule == "" {
		return
	}
	if a.request.Actor != model.Person || !named || overwrites {
		a.hold(&stake, result == keptFirst)
	} else if a.keep.Bytes+stake.Keep.Bytes <= model.MaxKeptBytes { // a person needs no copy, and is not kept waiting for a big one
		a.hold(&stake, false)
	}
	finding := rules.Core(rule)
	finding.Detail = a.detail(&finding, targets, &stake, doubt)
	if !inside && finding.Class != model.Unproven {
		finding.Safer = "move it to the trash with `rein trash PATH`"
	}
	segment.Findings = append(segment.Findings, finding)
}

// namesAFile reports whether `rm -r` is given a file, for which the -r means nothing.
func (a *assessor) namesAFile(target *model.Effect, inside bool) bool {
	kind := a.world.Kind(target.Path)
	return !a.movedInto(target) && (kind == model.File || inside && kind == model.Absent && a.madeByLine(target))
}

func deleteOutcome(result outcome, named, overwrites bool) string {
	switch {
	case result == losesNothing && overwrites:
		return ""
	case result == losesNothing:
		return "delete.nothing"
	case result == keptFirst && overwrites:
		return "move.over"
	case result == keptFirst:
		return "delete.file"
	case named:
		return "delete.unkept"
	case overwrites:
		return "move.loss"
	}
	return "delete.tree"
}

func findingOf(segment *model.Segment, rule string) *model.Finding {
	return &segment.Findings[slices.IndexFunc(segment.Findings, func(f model.Finding) bool { return f.Rule == rule })]
}

// assessGit softens the finding of a git command that discards something, if the look shows little or no loss.
func (a *assessor) assessGit(segment *model.Segment) {
	look := lookOf(segment, model.LookEdits, model.LookRemove, model.LookUntracked, model.LookWorktree, model.LookStashes,
		model.LookBranches, model.LookPush)
	if look == nil || segment.Command.Remote || look.Has("blind") || a.changed["repository"] || changesOf(segment)("repository") {
		return
	}
	finding := findingOf(segment, look.Rule)
	if finding.Class != model.Loss || !model.Known(look.Dir+strings.Join(look.At, "")+strings.Join(look.With, "")) {
		return
	}
	stake := a.look(*look)
	doubt := a.gitDoubt(look)
	result := a.outcome(&stake, doubt)
	if look.Kind == model.LookPush && !look.Has("lease") {
		result = lost
	}
	a.hold(&stake, result == keptFirst)
	finding.Detail = joinDetail(model.Show(strings.Join(look.At[:min(len(look.At), maxNamed)], " ")), describeStake(&stake, doubt))
	if result != lost {
		finding.Class, finding.Safer = model.Unproven, ""
	}
}

// assessStrict refuses an agent's permanent deletes, where the user has asked for that.
func (a *assessor) assessStrict(segment *model.Segment) bool {
	if !a.policy.StrictDelete || a.request.Actor == model.Person || segment.Command.Remote {
		return false
	}
	at := slices.IndexFunc(segment.Effects, func(e model.Effect) bool { return e.Op == model.Delete })
	if at < 0 && lookOf(segment, model.LookRemove, model.LookUntracked, model.LookWorktree) == nil {
		return false
	}
	finding := rules.Core("delete.strict")
	if at >= 0 {
		a.describe(&finding, &segment.Effects[at], 1)
	}
	segment.Findings = append(segment.Findings, finding)
	return true
}
