package driver

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"rein/hook/effects"
	"rein/hook/lex"
	"rein/hook/model"
)

// The line's view of the disk is the real one, overlaid with what its earlier commands would have done.

// folderContent stands in the table of files for a folder that the line makes.
const folderContent = "\x00folder"

// resolve follows the symlinks on the disk, and those that the line makes.
func (d *driver) resolve(name string) string {
	real := d.world.Resolve(name)
	for at := real; len(d.links) > 0 && len(at) > 1; at = path.Dir(at) {
		if target, made := d.links[at]; made {
			return d.world.Resolve(target + real[len(at):])
		}
	}
	return real
}

func (d *driver) lower(op model.Op, recursive bool, word model.Word, command *model.Command) model.Effect {
	return effects.Lower(op, recursive, effects.Spelled(word, command.Shell, command.Dir), command.Dir, command.Remote, d.resolve)
}

// Locate implements lex.Host.
func (d *driver) Locate(dir, name string) string {
	word := effects.Spelled(model.Word{Text: name}, model.Pwsh, dir)
	if word.Text == "" {
		return name
	}
	return effects.Lower(model.Read, false, word, dir, false, effects.Clean).Path
}

// IsFile implements lex.Host.
func (d *driver) IsFile(name string) bool {
	return model.Known(name) && d.kind(d.resolve(name)) == model.File
}

func (d *driver) kind(real string) model.FileKind {
	switch content, made := d.files[real]; {
	case content == folderContent:
		return model.Folder
	case made:
		return model.File
	}
	return d.world.Kind(real)
}

// Enter implements lex.Host.
func (d *driver) Enter(dir string) lex.Status {
	switch {
	case d.kind(d.resolve(dir)) == model.Folder, effects.IsWindows(dir) && !effects.IsWindows(d.request.Cwd): // not this machine's
		return lex.Succeeded
	case d.changed:
		return lex.Undecided
	}
	return lex.Failed
}

func (d *driver) madeFolder(real string) {
	for ; len(real) > 1 && d.files[real] != folderContent; real = path.Dir(real) {
		note(&d.files, real, folderContent)
	}
}

// Stash implements lex.Host.
func (d *driver) Stash(content string) string {
	d.stashed++
	name := "/dev/fd/" + strconv.Itoa(62+d.stashed)
	note(&d.files, name, content)
	return name
}

// Content implements lex.Host.
func (d *driver) Content(dir, name string) (string, bool) {
	if len(d.files)+len(d.unpacked) == 0 {
		return "", false
	}
	return d.made(d.lower(model.Run, false, model.Word{Text: name}, &model.Command{Dir: dir}).Path)
}

// made returns what the line has put in a file, if anything.
func (d *driver) made(real string) (string, bool) {
	content, made := d.files[real]
	if !made && d.cameUnpacked(real) {
		return model.DownloadedHole, true
	}
	return content, made && content != folderContent
}

// content returns what reading a target gives.
func (d *driver) content(effect *model.Effect, command *model.Command) string {
	if content, made := d.made(effect.Path); made {
		return content
	}
	switch {
	case effect.Path == "/dev/stdin" || effect.Path == "/dev/fd/0":
		return command.Stdin
	case strings.HasPrefix(effect.Path, "/dev/tcp/"):
		return model.DownloadedHole
	case d.zones.Secret(effect) || effect.Recursive && d.zones.Encloses(effect):
		return model.SecretHole
	}
	return model.Hole
}

// cameUnpacked reports whether a file can only have come from an archive or a tree that the line downloaded.
func (d *driver) cameUnpacked(real string) bool {
	return slices.ContainsFunc(d.unpacked, func(folder string) bool { return effects.Within(real, folder) }) && d.kind(real) == model.Absent
}

// store remembers what a write puts in its target.
func (d *driver) store(effect *model.Effect, content string) {
	if effects.IsSink(effect.Path) || d.files[effect.Path] == folderContent {
		return
	}
	// Through a FIFO, text reaches a shell that stands earlier on the line.
	if d.ranUnknown && slices.Contains(d.pipes, effect.Path) && strings.Contains(content, model.DownloadedHole) {
		d.Raise("code.downloaded", "")
	}
	if effect.Op == model.Write {
		before, made := d.files[effect.Path]
		if !made {
			before = model.Hole + "\n"
		}
		content = before + content
	}
	if d.budget.Spend(0, len(content)) {
		note(&d.files, effect.Path, content)
	}
}
