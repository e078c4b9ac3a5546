package facts

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rein/hook/model"
)

// named reports whether a file is one of the look's words, and not something that a word stands for.
func (l *look) named(name string) bool {
	return !l.Options.Wildcard && slices.ContainsFunc(l.At, func(word string) bool { return l.absolute(word) == name })
}

func (l *look) absolute(word string) string {
	if !filepath.IsAbs(word) {
		word = filepath.Join(l.Dir, word)
	}
	return filepath.Join(resolve(filepath.Dir(word)), filepath.Base(word))
}

// source returns the revision that the files are taken from, or "" for the index.
func (l *look) source() (string, error) {
	if word := l.Options.MaybeFrom; word != "" {
		id, err := l.object(l.Dir, word)
		if !errors.Is(err, errGitsNo) {
			return id, err
		}
		l.At = append(slices.Clip(l.At), word)
		return "HEAD", nil
	}
	if word := l.Options.From; word != "" {
		if word == "HEAD" {
			return word, nil
		}
		id, err := l.object(l.Dir, word)
		if err != nil && l.Options.Guess { // a checkout makes a missing branch from the remote's
			return l.object(l.Dir, "origin/"+word)
		}
		return id, err
	}
	return "", nil
}

// edits counts the uncommitted work that is overwritten or removed at some pathspecs, or with none in the whole checkout.
func (l *look) edits(r *repo) error {
	source, err := l.source()
	if err != nil {
		return err
	}
	pathspecs := l.At
	if len(pathspecs) == 0 {
		pathspecs = []string{":/"}
	}
	found, err := l.readIndex(l.Dir, pathspecs)
	if err != nil {
		return err
	}
	for name, e := range found.entries {
		if err := l.edit(r, name, e, found.staged[name] && source != ""); err != nil {
			return err
		}
	}
	if source == "" || l.Kind == model.LookRemove {
		return nil
	}
	arriving := slices.Collect(maps.Keys(found.staged))
	if source != "HEAD" {
		if arriving, err = l.differences(l.Dir, source, pathspecs); err != nil {
			return err
		}
	}
	var inTheWay []*target
	for _, name := range arriving {
		if _, tracked := found.entries[name]; !tracked {
			name = filepath.Join(r.root, name)
			inTheWay = append(inTheWay, &target{name: name, named: l.named(name)})
		}
	}
	if err := l.weigh(inTheWay); err != nil || source == "HEAD" || !l.Options.MovesBranch {
		return err
	}
	return l.leftBehind(r, source)
}

// edit counts one tracked file. unstages is set if its staged version is discarded too.
func (l *look) edit(r *repo, name string, e entry, unstages bool) error {
	if l.ctx.Err() != nil {
		return errLate
	}
	name = filepath.Join(r.root, name)
	info, err := lstat(name)
	switch {
	case err != nil:
		return err
	case e.mode == gitlink && l.Kind != model.LookRemove && !l.recurses(r):
		return nil
	case info != nil && info.IsDir():
		return l.weigh([]*target{{name: name}})
	}
	same := info != nil && l.unchanged(r, name, info, e)
	if unstages && !same {
		l.stake.Staged++
	}
	if info != nil && (unstages || !same) {
		l.lose(&l.stake.Edits, name, info.Size(), l.named(name))
	}
	return nil
}

// recurses reports whether the command goes into submodules.
func (l *look) recurses(r *repo) bool {
	if l.Options.Submodules {
		return true
	}
	if r.recurse == "" {
		r.recurse, _ = l.git(r.root, "config", "--bool", "--default=false", "submodule.recurse") // no answer is not "false"
	}
	return r.recurse != "false\n"
}

// untracked counts what git clean takes.
func (l *look) untracked(r *repo) error {
	args := []string{"ls-files", "-z", "--others", "--full-name"}
	folders := l.Options.Folders || len(l.At) > 0
	switch {
	case l.Options.OnlyIgnored:
		args, folders = append(args, "--ignored", "--exclude-standard", "--directory"), true
	case l.Options.Ignored:
		args = append(args, "--directory")
	case folders:
		args = append(args, "--exclude-standard")
	default:
		args = append(args, "--exclude-standard", "--directory")
	}
	for _, glob := range l.Options.Exclude {
		args = append(args, "--exclude="+glob)
	}
	out, err := l.git(l.Dir, slices.Concat(args, []string{"--"}, l.At)...)
	if err != nil {
		return err
	}
	var targets []*target
	for _, listed := range records(out) {
		name := filepath.Join(r.root, listed)
		isFolder := strings.HasSuffix(listed, "/")
		if !isFolder || name == l.Dir || folders && (l.root(name) != name || l.Options.Repositories) {
			targets = append(targets, &target{name: name, named: !isFolder && l.named(name)})
		}
	}
	return l.weigh(targets)
}

// worktree counts the files of a linked worktree, which git finds by its path or by the end of it.
func (l *look) worktree(r *repo) error {
	out, err := l.git(r.root, "worktree", "list", "--porcelain", "-z")
	if err != nil {
		return err
	}
	var targets []*target
	for _, record := range records(out) {
		folder, ok := strings.CutPrefix(record, "worktree ")
		if ok && slices.ContainsFunc(l.At, func(word string) bool {
			return resolve(folder) == resolve(l.absolute(word)) || strings.HasSuffix(folder, "/"+word)
		}) {
			targets = append(targets, &target{name: resolve(folder)})
		}
	}
	return l.weigh(targets)
}
