package driver

import (
	"path"
	"slices"
	"strings"

	"rein/hook/effects"
	"rein/hook/model"
	"rein/rules"
	"rein/rules/schema"
)

// targets appends the effects of an operation on one word.
func (s *step) targets(list []model.Effect, op model.Op, recursive bool, word model.Word) []model.Effect {
	if effects.Spelled(word, s.command.Shell, "").Text == "" || !s.budget.Spend(0, 64+len(s.command.Dir)) {
		return list
	}
	found := s.listing(word.Text)
	if found == nil {
		effect := s.lower(op, recursive, word, s.command)
		return s.guarded(append(list, effect), effect)
	}
	for _, root := range found.roots {
		effect := s.lower(op, recursive, root, &found.command)
		if effect.Find = found.expression; root.Pattern == "" {
			effect.FindRoot = root.Text
		}
		list = append(list, effect)
	}
	return list
}

// collectEffects lowers the words that the rules name, and works out what the command reads.
func (s *step) collectEffects() {
	var input strings.Builder
	for i := range s.matches {
		match := &s.matches[i]
		for _, target := range match.Targets {
			for _, text := range target.Words {
				content := s.collect(match, target, text)
				if target.Op == model.Send {
					s.send(content)
				} else if target.Op == model.Read && s.budget.Spend(0, len(content)) {
					input.WriteString(content)
				}
			}
		}
	}
	if s.reachesOut() {
		s.send(strings.Join(s.call.Operands, " "))
	}
	if s.input = input.String(); s.input == "" {
		s.input = s.Command.Stdin
	}
}

// reachesOut reports whether the command's operands are addresses, in which a secret can leave as well as in a file.
func (s *step) reachesOut() bool {
	return slices.ContainsFunc(s.matches, func(match rules.Match) bool {
		return match.Finding.Category == model.NetworkExec && !match.Remote
	})
}

// collect adds the effects on one word, and returns the text that it gives.
func (s *step) collect(match *rules.Match, target rules.Target, text string) string {
	switch {
	case text == "-" && target.Op == model.Run:
		s.runs(match, s.Command.Stdin)
		return ""
	case text == "-" && target.Op != model.Delete && target.Op != model.Move:
		return s.Command.Stdin
	case target.Op == model.Send && strings.Contains(text, model.SecretHole):
		return text
	}
	first := len(s.Effects)
	s.Effects = s.targets(s.Effects, target.Op, target.Recursive, s.word(text))
	if target.Op != model.Read && target.Op != model.Send && target.Op != model.Run && target.Op != model.Move {
		return ""
	}
	content := ""
	for i := first; i < len(s.Effects); i++ {
		content += s.content(&s.Effects[i], &s.Command)
	}
	switch {
	case target.Op == model.Move:
		s.moved = model.Taint(s.moved + content)
	case target.Op == model.Run && content != model.Hole && content != model.SecretHole:
		s.runs(match, content)
	}
	return content
}

// runs has the content of a file judged as code.
func (s *step) runs(match *rules.Match, content string) {
	match.Scripts = append(match.Scripts[:len(match.Scripts):len(match.Scripts)], content)
	if match.Language == "" {
		match.Language = interpreter(content)
	}
}

func (s *step) send(content string) {
	if strings.Contains(content, model.SecretHole) {
		s.raise("secret.send")
	}
}

// remember notes what the command leaves on the disk, for the commands after it.
func (s *step) remember(output string) {
	if s.moved != "" {
		output = s.moved
	}
	for i := range s.Effects {
		switch effect := &s.Effects[i]; {
		case effect.Op != model.Write && effect.Op != model.Replace:
		case s.call.Program == "mkdir" || s.call.Program == "new-item" && slices.ContainsFunc(s.call.Words, isDirectory):
			s.madeFolder(effect.Path)
		case s.call.Program == "mkfifo":
			s.pipes = append(s.pipes[max(len(s.pipes)-maxItems, 0):], effect.Path)
		case output == model.DownloadedHole && effect.Op == model.Write && s.kind(effect.Path) == model.Folder:
			s.unpacked = append(s.unpacked[max(len(s.unpacked)-maxItems, 0):], effect.Path)
		case s.call.Program == "ln":
			s.link(effect)
		case s.declaredOutput() == schema.Copied || model.Taint(output) != model.Hole:
			s.store(effect, output)
		}
	}
}

func isDirectory(word string) bool {
	return strings.EqualFold(word, "directory") || strings.EqualFold(word, "dir")
}

func (s *step) link(effect *model.Effect) {
	if len(s.call.Operands) != 2 || effect.Place != model.Local || !model.Known(s.call.Operands[0]) {
		return
	}
	target := s.call.Operands[0]
	if !path.IsAbs(target) {
		target = path.Dir(effect.Path) + "/" + target
	}
	note(&s.links, effect.Path, target)
}
