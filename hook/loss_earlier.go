package hook

import (
	"path"
	"slices"
	"strings"

	"rein/hook/effects"
	"rein/hook/model"
)

// A look sees the disk as it is before the line runs. This file says when the line's earlier commands make that stale.

const (
	doubtWritten = "an earlier command on the line writes there"
	doubtMoved   = "an earlier command on the line moves files there"
	doubtGit     = "an earlier command on the line changes the repository"

	doubtCrowded = "the line changes more files than rein will follow"

	// Each target is compared with each earlier write. Past this many comparisons, every target is in doubt.
	maxComparisons = 200_000
)

// earlier is what the segments so far would have done.
type earlier struct {
	arrivals []arrival
	// taken holds the targets that were deleted or moved away.
	taken []model.Effect
	// changed holds the words of the `changes` looks.
	changed     map[string]bool
	comparisons int
}

// afford charges for n comparisons, and reports whether they may be made.
func (e *earlier) afford(n int) bool {
	e.comparisons += n
	return !e.crowded()
}

func (e *earlier) crowded() bool { return e.comparisons > maxComparisons }

// anyArrival reports whether a test holds for some earlier write. It is false once the line is crowded.
func (e *earlier) anyArrival(test func(arrival) bool) bool {
	return e.afford(len(e.arrivals)) && slices.ContainsFunc(e.arrivals, test)
}

// arrival is a write. If it is the end of a move, sources holds what may have been there before the line.
type arrival struct {
	model.Effect
	sources []model.Effect
}

func changesOf(segment *model.Segment) func(string) bool {
	return func(what string) bool {
		return slices.ContainsFunc(segment.Looks, func(l model.Look) bool { return l.Kind == model.LookChanges && slices.Contains(l.At, what) })
	}
}

// remember notes a segment for those after it.
func (a *assessor) remember(segment *model.Segment) {
	if segment.Command.Remote {
		return
	}
	for _, look := range segment.Looks {
		for _, what := range look.At {
			if look.Kind == model.LookChanges {
				if a.changed == nil {
					a.changed = map[string]bool{}
				}
				a.changed[what] = true
			}
		}
	}
	var sources []model.Effect
	for i := range segment.Effects {
		effect := &segment.Effects[i]
		if effect.Op == model.Move && !a.madeByLine(effect) {
			sources = append(sources, *effect)
		}
		if effect.Op == model.Move || effect.Op == model.Delete {
			a.taken = append(a.taken, *effect)
		}
	}
	for _, effect := range segment.Effects {
		if (effect.Op == model.Write || effect.Op == model.Replace) && !effects.IsSink(effect.Path) {
			a.arrivals = append(a.arrivals, arrival{effect, sources})
		}
	}
}

// reach is the part of a target's path that is certain, or "/" if none is.
func reach(effect *model.Effect) string {
	name := effect.Path
	if at := model.HoleAt(name); at >= 0 {
		name = path.Dir(name[:at] + "x")
	}
	if at := strings.IndexAny(name, "*?[("); at >= 0 && effect.Pattern != "" {
		name = path.Dir(name[:at] + "x")
	}
	if !path.IsAbs(name) {
		return "/"
	}
	return name
}

// overlap reports whether two targets may have a file in common.
func overlap(x, y *model.Effect) bool {
	if x.Pattern != "" && y.Pattern == "" && y.Place == model.Local && x.Place == model.Local && !strings.Contains(x.Pattern, "**") {
		globs, names := strings.Split(strings.TrimSuffix(x.Pattern, "/"), "/"), strings.Split(y.Path, "/")
		for i := range min(len(globs), len(names)) {
			if matched, err := path.Match(strings.ReplaceAll(globs[i], "[!", "[^"), names[i]); !matched && err == nil {
				return false
			}
		}
		return true
	}
	return effects.Within(reach(x), reach(y)) || effects.Within(reach(y), reach(x))
}

func (a *assessor) movedInto(target *model.Effect) bool {
	return a.anyArrival(func(w arrival) bool { return len(w.sources) > 0 && overlap(target, &w.Effect) }) || a.crowded()
}

// movedSources returns what was moved into a target, so that it is counted and kept where it is now.
func (a *assessor) movedSources(target *model.Effect) []model.Effect {
	var sources []model.Effect
	for i := 0; i < len(a.arrivals) && a.afford(1); i++ {
		if w := &a.arrivals[i]; len(w.sources) > 0 && overlap(target, &w.Effect) && a.afford(len(w.sources)) {
			sources = append(sources, w.sources...)
		}
	}
	return slices.DeleteFunc(sources, func(source model.Effect) bool { return source.Place != model.Local })
}

func (a *assessor) takenFrom(folder string) bool {
	return folder != "" && (!a.afford(len(a.taken)) ||
		slices.ContainsFunc(a.taken, func(taken model.Effect) bool { return overlap(&taken, &model.Effect{Place: model.Local, Path: folder}) }))
}

// madeByLine reports whether the line itself creates a target from nothing.
func (a *assessor) madeByLine(target *model.Effect) bool {
	return target.Place == model.Local && target.Pattern == "" &&
		a.anyArrival(func(w arrival) bool { return effects.Within(w.Path, target.Path) }) &&
		a.world.Kind(target.Path) == model.Absent && !a.movedInto(target)
}

// disturbed says why a target may hold more than the look sees, if it may.
func (a *assessor) disturbed(target *model.Effect) string {
	switch {
	case a.crowded():
		return doubtCrowded
	case a.movedInto(target):
		return doubtMoved
	case target.Pattern != "" && a.changed["wildcards"]:
		return "an earlier command on the line changes what wildcards match"
	case a.written(target):
		return doubtWritten
	}
	return ""
}

// written reports whether the line writes to a file that is there already and that a target holds.
// Making a folder that is there changes nothing, and what is written to a temporary file is temporary too.
func (a *assessor) written(target *model.Effect) bool {
	return a.anyArrival(func(w arrival) bool {
		if w.Place != model.Local || !overlap(target, &w.Effect) || a.zones.Temporary(w.Path, a.lasting()) {
			return false
		}
		if w.Pattern != "" || w.Find != nil {
			return true
		}
		kind := a.world.Kind(w.Path)
		return kind == model.File || kind == model.Absent && a.isFolder(target)
	}) || a.crowded()
}

func (a *assessor) isFolder(target *model.Effect) bool {
	return target.Pattern == "" && target.Find == nil && a.world.Kind(target.Path) == model.Folder
}

// shifted says why git's word on a delete's targets may be stale, if it may.
func (a *assessor) shifted(targets []model.Effect, stake *model.Stake) string {
	if stake.Tracked && (a.changed["index"] || a.changed["files"]) {
		return doubtGit
	}
	mayAppear := func(target model.Effect) bool {
		return effects.Within(target.Path, a.zones.Workspace) && !a.madeByLine(&target) && a.world.Kind(target.Path) == model.Absent
	}
	if a.changed["files"] && !stake.Caches && slices.ContainsFunc(targets, mayAppear) {
		return doubtGit
	}
	return ""
}

// gitDoubt says why a look at git may be stale, if it may.
func (a *assessor) gitDoubt(look *model.Look) string {
	var restsOn []string
	switch look.Kind {
	case model.LookStashes:
		restsOn = []string{"stashes"}
	case model.LookBranches:
		restsOn = []string{"commits"}
	case model.LookPush:
		restsOn = []string{"commits", "index", "remotes"}
	default:
		if restsOn = []string{"index", "files"}; look.Has("moves") {
			restsOn = append(restsOn, "commits")
		}
		for _, target := range a.gitTargets(look) {
			if a.movedInto(&target) {
				return doubtMoved
			}
			if a.written(&target) {
				return doubtWritten
			}
		}
	}
	if slices.ContainsFunc(restsOn, func(what string) bool { return a.changed[what] }) {
		return doubtGit
	}
	return ""
}

// gitTargets returns the places that a git command's pathspecs may reach.
func (a *assessor) gitTargets(look *model.Look) []model.Effect {
	if len(a.arrivals) == 0 {
		return nil
	}
	// The pattern stands for the whole checkout, in which a file that the line creates is no loss.
	whole := look.Dir
	if effects.Within(whole, a.zones.Workspace) {
		whole = a.zones.Workspace
	}
	everything := []model.Effect{{Place: model.Local, Path: whole + "/*", Pattern: whole + "/**"}}
	var targets []model.Effect
	for _, word := range look.At {
		if strings.ContainsAny(word, ":*?[") {
			return everything
		}
		targets = append(targets, effects.Lower(model.Delete, true, model.Word{Text: word}, look.Dir, false, a.world.Resolve))
	}
	if len(targets) == 0 {
		return everything
	}
	return targets
}
