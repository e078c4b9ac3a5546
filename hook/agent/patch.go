package agent

import (
	"path"
	"strings"

	"rein/hook/model"
)

// patchSteps lists what a patch in apply_patch's format does. If dir is not empty, relative paths are put under it.
func patchSteps(patch, dir string) []model.FileStep {
	var steps []model.FileStep
	for line := range strings.Lines(patch) {
		marker, name, _ := strings.Cut(strings.TrimSpace(line), ":")
		if name = strings.TrimSpace(name); name == "" || !strings.HasPrefix(marker, "*** ") {
			continue
		}
		if dir != "" && !path.IsAbs(name) {
			name = dir + "/" + name
		}
		switch marker {
		case "*** Add File":
			steps = append(steps, model.FileStep{Verb: model.WriteFile, Path: name})
		case "*** Update File":
			steps = append(steps, model.FileStep{Verb: model.EditFile, Path: name})
		case "*** Delete File":
			steps = append(steps, model.FileStep{Verb: model.DeleteFile, Path: name})
		case "*** Move to":
			if last := len(steps) - 1; last >= 0 && steps[last].Verb == model.EditFile {
				steps[last].Verb = model.MoveFile
			}
			steps = append(steps, model.FileStep{Verb: model.WriteFile, Path: name})
		}
	}
	return steps
}

// shellPatches lists what the apply_patch commands of a shell line do, as far as their text is known.
func shellPatches(decision *model.Decision) []model.FileStep {
	var steps []model.FileStep
	for i := range decision.Segments {
		command := &decision.Segments[i].Command
		if len(command.Words) == 0 || command.Redirect != "" || command.Remote {
			continue
		}
		if program := path.Base(command.Words[0].Text); program != "apply_patch" && program != "applypatch" {
			continue
		}
		patch := command.Stdin
		if len(command.Words) > 1 {
			patch = command.Words[1].Text
		}
		steps = append(steps, patchSteps(patch, command.Dir)...)
	}
	return steps
}

// addPatch folds the decision on a line's patches into the line's own.
func addPatch(line, patch *model.Decision) {
	category, risk := line.Category, line.Risk
	if patch.Verdict.Rank() > line.Verdict.Rank() {
		line.Finding = patch.Finding
	}
	if patch.Category.Rank() > category.Rank() {
		category = patch.Category
	}
	if patch.Risk.Rank() > risk.Rank() {
		risk = patch.Risk
	}
	if patch.Directive.Rank() > line.Directive.Rank() {
		line.Directive = patch.Directive
	}
	line.Category, line.Risk = category, risk
	line.Segments = append(line.Segments, patch.Segments...)
	line.Keep.Paths = append(line.Keep.Paths, patch.Keep.Paths...)
	line.Keep.Bytes += patch.Keep.Bytes
	line.Keep.Needed = line.Keep.Needed || patch.Keep.Needed
}

// patchKey is the same for two patches that do the same to the same files.
func patchKey(steps []model.FileStep) string {
	var key strings.Builder
	for _, step := range steps {
		key.WriteString("\x00" + string(step.Verb) + " " + path.Clean(step.Path))
	}
	return key.String()
}
