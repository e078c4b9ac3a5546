package driver

import (
	"slices"
	"strings"

	"rein/hook/model"
)

// collectLooks notes the looks that the command's rules ask for.
func (s *step) collectLooks() {
	for i := range s.matches {
		match := &s.matches[i]
		if match.Look == "" || match.Finding.Origin != model.FromPack {
			continue
		}
		look := model.Look{Kind: match.Look, Rule: match.Finding.Rule, Dir: s.command.Dir, With: match.LookWith}
		for _, word := range match.LookAt {
			if word != "" {
				look.At = append(look.At, word)
			}
		}
		if slices.ContainsFunc(look.At, func(text string) bool { return s.word(text).Pattern != "" }) {
			look.With = append(slices.Clip(look.With), "wildcard")
		}
		if look.Kind == model.LookMirror {
			s.spare(look.At)
		}
		if s.call.Guessed || slices.ContainsFunc(s.Command.Env, redirectsGit) || slices.ContainsFunc(s.request.Env, redirectsGit) {
			look.Dir = model.Hole
		}
		s.Looks = append(s.Looks, look)
	}
}

// spare tells a mirror's one delete which folder it is a mirror of.
func (s *step) spare(sources []string) {
	if len(sources) != 1 {
		return
	}
	source := s.lower(model.Read, true, s.word(sources[0]), s.command)
	for i := range s.Effects {
		if effect := &s.Effects[i]; effect.Op == model.Delete && source.Place == model.Local && source.Pattern == "" {
			effect.Spared = source.Path
		}
	}
}

// redirectsGit reports whether an assignment makes git work on something else than the look would see.
func redirectsGit(assignment string) bool {
	name, _, _ := strings.Cut(assignment, "=")
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_NAMESPACE", "GIT_ICASE_PATHSPECS":
		return true
	}
	return false
}
