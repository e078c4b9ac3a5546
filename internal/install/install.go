// Package install works out how to add rein to another program's settings, and how to take it out.
//
// A Target only turns one content into another. Reading, showing and writing a
// Change is shared, and keeps all else about the file: links, owner and mode.
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rein/internal/paths"
)

// Content is a file's text, or its absence.
type Content struct {
	Text   string
	Exists bool
}

// Target is a program that rein can be installed in.
type Target struct {
	Name string
	// Installed and Uninstalled tell the user what follows from a change.
	Installed, Uninstalled string

	file   func(home string) string
	add    func(old Content, rein string) (Content, error)
	remove func(old Content) (Content, error)
}

// Each target's file adds it here.
var targets []Target

// Names lists the targets.
func Names() []string {
	var names []string
	for _, target := range targets {
		names = append(names, target.Name)
	}
	slices.Sort(names)
	return names
}

// Find returns the target of that name.
func Find(name string) (Target, error) {
	at := slices.IndexFunc(targets, func(t Target) bool { return t.Name == name })
	if at < 0 {
		return Target{}, fmt.Errorf("there is no target %q; the targets are: %s", name, strings.Join(Names(), ", "))
	}
	return targets[at], nil
}

// Change is what would become of one file.
type Change struct {
	Path     string
	Old, New Content
}

// Install returns the change that makes the target load the rein at the given path.
func (t Target) Install(home, rein string) (Change, error) {
	return t.plan(home, func(old Content) (Content, error) { return t.add(old, rein) })
}

// Uninstall returns the change that undoes Install.
func (t Target) Uninstall(home string) (Change, error) { return t.plan(home, t.remove) }

func (t Target) plan(home string, edit func(Content) (Content, error)) (Change, error) {
	if home == "" {
		return Change{}, errors.New("HOME is not set, so rein cannot find the file to change")
	}
	change := Change{Path: t.file(home)}
	data, err := os.ReadFile(change.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Change{}, err
	}
	change.Old = Content{Text: string(data), Exists: err == nil}
	if change.New, err = edit(change.Old); err != nil {
		return Change{}, fmt.Errorf("%s: %w", change.Path, err)
	}
	return change, nil
}

// Apply makes the change. It writes in place and only from the first byte that
// differs, so a failure cannot harm what comes before that.
func (c Change) Apply() error {
	if !c.New.Exists {
		real, err := filepath.EvalSymlinks(c.Path)
		if err != nil {
			return err
		}
		return os.Remove(real)
	}
	file, err := os.OpenFile(c.Path, os.O_WRONLY|os.O_CREATE, paths.FileMode)
	if err != nil {
		return err
	}
	same := 0
	for same < min(len(c.Old.Text), len(c.New.Text)) && c.Old.Text[same] == c.New.Text[same] {
		same++
	}
	put := func(text string) error {
		if _, err := file.WriteAt([]byte(text[same:]), int64(same)); err != nil {
			return err
		}
		return file.Truncate(int64(len(text)))
	}
	if err = put(c.New.Text); err != nil {
		err = errors.Join(err, put(c.Old.Text))
	}
	return errors.Join(err, file.Close())
}
