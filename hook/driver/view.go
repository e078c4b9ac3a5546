package driver

import (
	"strings"

	"rein/hook/model"
)

// view answers a rule's questions about the files of one command.
type view struct {
	*driver
	command *model.Command
	globs   map[string]string
}

// Kind implements rules.Disk.
func (v *view) Kind(name string) model.FileKind {
	effect := v.lower(model.Read, false, v.word(name), v.command)
	if name == "" || effect.Place != model.Local {
		return model.Absent
	}
	return v.kind(effect.Path)
}

// Expand implements rules.Disk.
func (v *view) Expand(text string) []string {
	word := v.word(text)
	if word.Pattern == "" {
		return []string{text}
	}
	if effect := v.lower(model.Read, false, word, v.command); effect.Place == model.Local {
		if matches, complete := v.world.Glob(effect.Pattern); complete && len(matches) > 0 {
			return matches
		} else if complete {
			return []string{text}
		}
	}
	return []string{model.Hole}
}

// word finds the command's word that a rule gave back as text. In text that a rule made up, ~ is the home.
func (v *view) word(text string) model.Word {
	if strings.ContainsAny(text, "*?[(") || !model.Known(text) && text[0] != '~' {
		if pattern, isWord := v.patterns()[text]; isWord || v.command.Shell != model.Pwsh || !v.isInput(text) {
			return model.Word{Text: text, Pattern: pattern}
		}
		return model.Word{Text: text, Pattern: text} // what comes down a pipeline may be a wildcard, or any number of paths
	}
	if text != "~" && !strings.HasPrefix(text, "~/") || v.command.Remote {
		return model.Word{Text: text}
	}
	for _, word := range v.command.Words {
		if word.Text == text {
			return word
		}
	}
	return model.Word{Text: v.home() + text[1:]}
}

func (v *view) isInput(text string) bool {
	return len(v.command.Stdin) > 4096 || strings.Contains(v.command.Stdin, text)
}

func (v *view) patterns() map[string]string {
	if v.globs == nil {
		v.globs = map[string]string{}
		for _, word := range v.command.Words {
			if word.Pattern != "" {
				v.globs[word.Text] = word.Pattern
			}
		}
	}
	return v.globs
}

func (v *view) words(texts []string) []model.Word {
	words := make([]model.Word, len(texts))
	for i, text := range texts {
		words[i] = v.word(text)
	}
	return words
}
