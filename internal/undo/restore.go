package undo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"rein/internal/paths"
)

// Report is what a restore did.
type Report struct {
	// Files counts the files and links that were put back, and Folders the folders.
	Files, Folders int
	// Refs says of each branch or stash what became of it.
	Refs []string
	// Displaced is the id of the entry that holds what was overwritten, or "".
	Displaced string
}

// Restore puts an entry back. It leaves alone what was added since, and first keeps what it would overwrite.
// The report is good even with an error.
func (s *Store) Restore(e *Entry) (report Report, err error) {
	lock := flock.New(filepath.Join(s.dir, "restore.lock"))
	defer lock.Close()
	if err := lock.Lock(); err != nil {
		return report, err
	}
	data, steps, err := s.plan(e)
	if err != nil {
		return report, err
	}
	defer data.Close()
	if report.Displaced, err = s.keepNewer(e, steps); err != nil {
		return report, fmt.Errorf("nothing was restored, because newer work is in the way and cannot be kept: %w; move it aside and try again", err)
	}
	err = e.putFiles(steps, data, &report)
	if err = errors.Join(err, e.putRefs(&report)); err != nil {
		return report, fmt.Errorf("%w; the copy is intact, so put that right and run `rein undo %s` again", err, e.ID)
	}
	return report, os.WriteFile(s.path(e.slot, restoredFile), nil, paths.FileMode)
}

// plan opens an entry's data, and compares it with the disk.
func (s *Store) plan(e *Entry) (*os.File, []step, error) {
	// No folder above the items was a link when they were kept.
	for _, top := range e.Paths {
		for dir := filepath.Dir(string(top)); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
				return nil, nil, fmt.Errorf("%s was a folder, and is now a link or a file; move it aside and try again", dir)
			}
		}
	}
	data, err := s.openData(e)
	if err != nil {
		return nil, nil, err
	}
	steps, err := compare(e, data)
	if err != nil {
		data.Close()
		return nil, nil, err
	}
	return data, steps, nil
}

func (s *Store) keepNewer(e *Entry, steps []step) (string, error) {
	var newer []string
	for _, each := range steps {
		if each.state != changed {
			continue
		}
		if special(each.now.Mode()) {
			return "", fmt.Errorf("%s is a FIFO, socket or device", each.Path)
		}
		newer = append(newer, each.path())
	}
	displaced := &Entry{Command: "rein undo " + e.ID, Workspace: e.Workspace, DisplacedBy: e.ID}
	return s.keep(context.Background(), displaced, newer, s.capacity)
}

func (e *Entry) putFiles(steps []step, data *os.File, report *Report) error {
	for _, top := range e.Paths {
		if err := os.MkdirAll(filepath.Dir(string(top)), 0o777); err != nil {
			return err
		}
	}
	for _, each := range steps {
		var err error
		switch {
		case each.Mode.IsDir():
			if err = each.openFolder(); err == nil && each.state != same {
				report.Folders++
			}
		case each.state != same:
			if err = each.put(data, e.ID); err == nil {
				report.Files++
			}
		case !each.now.ModTime().Equal(each.modTime()):
			err = setTime(each.path(), each.modTime())
		}
		if err != nil {
			return err
		}
	}
	// A folder gets its mode and time last, when nothing more is written into it.
	for _, each := range slices.Backward(steps) {
		if !each.Mode.IsDir() {
			continue
		}
		// One that never went away may be another user's.
		if err := each.dress(each.path()); err != nil && (each.state != same || !errors.Is(err, fs.ErrPermission)) {
			return err
		}
	}
	return nil
}

// openFolder makes sure that a folder is there and can be filled.
func (s *step) openFolder() error {
	if s.state == same {
		if s.now.Mode()&0o700 != 0o700 {
			_ = os.Chmod(s.path(), s.now.Mode()|0o700) // if this matters, the next write says so
		}
		return nil
	}
	if err := s.makeWay(); err != nil {
		return err
	}
	return os.Mkdir(s.path(), 0o700)
}

// put writes a file or link beside its place, and renames it. The name is the same each time, so a second try clears
// away what the first left.
func (s *step) put(data *os.File, id string) error {
	temp := filepath.Join(filepath.Dir(s.path()), ".rein-undo-"+id)
	_ = os.Remove(temp) // creating it reports the fault
	defer os.Remove(temp)
	var err error
	if s.isLink() {
		err = os.Symlink(string(s.Target), temp)
	} else {
		err = create(temp, os.O_EXCL, s.state == changed, func(file *os.File) error {
			_, err := io.Copy(file, s.content(data))
			return err
		})
	}
	if err == nil {
		err = s.dress(temp)
	}
	if err == nil {
		err = s.makeWay()
	}
	if err != nil {
		return fmt.Errorf("restoring %s: %w", s.Path, err)
	}
	return os.Rename(temp, s.path())
}

// makeWay sees that what is in the item's place is still what was kept, and removes it unless a rename will.
func (s *step) makeWay() error {
	now, err := os.Lstat(s.path())
	switch {
	case absent(err):
		return nil
	case err != nil:
		return err
	case s.now == nil || !os.SameFile(now, s.now) || now.Size() != s.now.Size() || !now.ModTime().Equal(s.now.ModTime()):
		return fmt.Errorf("%s changed during the restore", s.Path)
	case now.IsDir() || s.Mode.IsDir():
		return os.RemoveAll(s.path())
	}
	return nil
}

// dress gives path the item's owner if that is permitted, and its mode and time.
func (i *item) dress(path string) error {
	mode := i.Mode
	if os.Lchown(path, i.UID, i.GID) != nil && !mode.IsDir() {
		mode &^= fs.ModeSetuid | fs.ModeSetgid
	}
	if !i.isLink() {
		if err := os.Chmod(path, mode); err != nil {
			return err
		}
	}
	return setTime(path, i.modTime())
}
