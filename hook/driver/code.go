package driver

import (
	"strings"

	"rein/hook/inline"
	"rein/hook/lex"
	"rein/hook/model"
	"rein/internal/core"
)

// code judges a script in a language that has no lexer: by where it comes from, and by the plain calls in it.
func (d *driver) code(script *lex.Script, language string) {
	d.provenance(script.Text)
	for _, act := range inline.Acts(language, script.Text) {
		if !d.budget.Spend(1, len(act.Script)) || !d.budget.Descend() {
			return
		}
		if act.Words == nil {
			inner := *script
			inner.Text, inner.Params = act.Script, nil
			d.lex(&inner, string(model.Bash))
		} else {
			d.Run(model.Command{Words: d.inlineWords(act.Words, script), Dir: script.Dir, Remote: script.Remote, Borrowed: script.Borrowed})
		}
		d.budget.Ascend()
	}
}

func (d *driver) inlineWords(texts []string, script *lex.Script) []model.Word {
	words := make([]model.Word, len(texts))
	for i, text := range texts {
		if (text == "~" || strings.HasPrefix(text, "~/")) && !script.Remote {
			text = d.home() + text[1:]
		}
		words[i].Text = text
	}
	return words
}

func (d *driver) home() string {
	if d.request.Home == "" {
		return model.Hole
	}
	return d.request.Home
}

// provenance judges text that is run by where it comes from.
func (d *driver) provenance(text string) {
	if model.Known(text) {
		return
	}
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, model.DownloadedHole):
			d.Flag(core.CodeDownloaded, "")
			return
		case strings.HasPrefix(line, model.DecodedHole):
			d.Flag(core.CodeDecoded, "")
			return
		}
	}
}
