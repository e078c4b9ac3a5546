// Package driver reads a line into segments: each command that would run, with its effects and the rules that it meets.
//
// It is the Host of every lexer. It asks the rules what each command means, looks through wrappers to the
// command inside, and starts a lexer on each payload. Along the way it remembers what the line has
// printed and written, so that downloaded or secret text is still known as such when it is run or sent.
package driver

import (
	"errors"
	"path"
	"strings"

	"rein/hook/bashlex"
	"rein/hook/cmdlex"
	"rein/hook/effects"
	"rein/hook/lex"
	"rein/hook/model"
	"rein/hook/pwshlex"
	"rein/rules"
)

// Line is what the driver made of a request. Its findings have no verdicts yet, but for those of users' rules.
type Line struct {
	Segments []model.Segment
	Parsed   bool
	Needs    model.Needs
}

type driver struct {
	Line
	request *model.Request
	policy  *rules.Policy
	world   *Witness
	zones   *effects.Map
	budget  lex.Budget

	// files holds what the line has written so far, and links the symlinks that it has made.
	files, links map[string]string
	// changed is set once a command may have changed the disk.
	changed bool
	// ranUnknown is set once the line runs text that is not known.
	ranUnknown bool
	// pipes holds the FIFOs that the line has made, and unpacked the folders that it has filled from the network.
	pipes, unpacked []string
	listings        []listing
	stashed         int
	followed        int
	// judgedValues holds the variables' values that have been judged as commands.
	judgedValues map[string]bool
}

// Read lexes a request's line.
func Read(request *model.Request, policy *rules.Policy, world *Witness, zones *effects.Map) Line {
	d := &driver{request: request, policy: policy, world: world, zones: zones}
	d.Parsed = true
	d.Segments = make([]model.Segment, 0, 4)
	script := lex.Script{Text: request.Line, Dir: request.Cwd}
	if !path.IsAbs(script.Dir) {
		script.Dir = model.Hole
	}
	d.lex(&script, string(request.Shell))
	if d.budget.Overdrawn != "" {
		d.Parsed = false
		d.Raise(d.budget.Overdrawn, "")
	}
	return d.Line
}

// lex starts the lexer of a language, and returns what the script would print.
func (d *driver) lex(script *lex.Script, language string) string {
	switch model.Shell(language) {
	case "", model.Bash:
		return bashlex.Lex(script, d)
	case model.Pwsh:
		return pwshlex.Lex(script, d)
	case model.Cmd:
		return cmdlex.Lex(script, d)
	case model.Files:
		d.fileTools(script)
		return ""
	}
	if !script.Child {
		d.Unparsed(script.Text, errors.New("rein cannot read "+language))
	}
	d.code(script, language)
	return model.Taint(script.Text)
}

// Budget implements lex.Host.
func (d *driver) Budget() *lex.Budget { return &d.budget }

// Raise implements lex.Host.
func (d *driver) Raise(rule, detail string) {
	finding := rules.Core(rule)
	finding.Detail, finding.Uncertain = detail, true
	d.Segments = append(d.Segments, model.Segment{Findings: []model.Finding{finding}})
}

// Unparsed implements lex.Host.
func (d *driver) Unparsed(text string, err error) {
	d.Parsed = false
	d.provenance(text)
	if namesDestructive(text) {
		d.Raise("line.unparsed-destructive", err.Error())
	} else {
		d.Raise("line.unparsed", err.Error())
	}
}

// namesDestructive reports whether a word of text is a program, or an option, that usually destroys something.
func namesDestructive(text string) bool {
	separates := func(r rune) bool { return r > 127 || strings.ContainsRune(" \t\n;&|()<>{}`'\"=$\\", r) }
	for word := range strings.FieldsFuncSeq(text, separates) {
		name, _, _ := strings.Cut(path.Base(word), ".")
		switch strings.ToLower(name) {
		case "remove-item", "ri", "del", "rd", "clear-content", "format-volume", "clear-disk", "-recurse", "invoke-expression", "iex":
			return true
		}
		switch name {
		case "rm", "shred", "unlink", "dd", "mkfs", "wipefs", "truncate", "fdisk", "sgdisk", "blkdiscard", "destroy", "dropdb",
			"-rf", "-fr", "-Rf", "-delete", "--delete", "--hard", "--no-preserve-root":
			return true
		}
	}
	return false
}
