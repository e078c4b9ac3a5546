package undo

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// state is how the disk differs from an item.
type state uint8

const (
	same state = iota // but perhaps for its time, or a folder's mode
	missing
	changed
)

// step is an item, and what is in its place now.
type step struct {
	*item
	state state
	now   fs.FileInfo
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// compare holds each item of an entry against the disk. It never looks through a link that stands where a folder was.
func compare(e *Entry, data *os.File) ([]step, error) {
	steps := make([]step, len(e.items))
	gone := map[string]bool{}
	for i := range e.items {
		it := &e.items[i]
		steps[i] = step{item: it, state: missing}
		if !gone[filepath.Dir(it.path())] {
			now, err := os.Lstat(it.path())
			if err == nil {
				steps[i].now = now
				steps[i].state, err = differ(it, now, data)
			}
			if err != nil && !absent(err) {
				return nil, err
			}
		}
		gone[it.path()] = steps[i].state != same
	}
	return steps, nil
}

func differ(it *item, now fs.FileInfo, data *os.File) (state, error) {
	var equal bool
	var err error
	switch {
	case it.Mode.Type() != now.Mode().Type():
	case it.Mode.IsDir():
		equal = true
	case it.isLink():
		var target string
		target, err = os.Readlink(it.path())
		equal = Text(target) == it.Target
	case it.Mode == now.Mode() && it.Size == now.Size():
		equal, err = sameBytes(it, data)
	}
	if equal {
		return same, err
	}
	return changed, err
}

func (i *item) content(data *os.File) io.Reader { return io.NewSectionReader(data, i.Offset, i.Size) }

func sameBytes(it *item, data *os.File) (bool, error) {
	file, err := openRegular(it.path())
	if err != nil {
		return false, err
	}
	defer file.Close()
	kept := it.content(data)
	a, b := make([]byte, min(it.Size, 64<<10)), make([]byte, min(it.Size, 64<<10))
	for left := it.Size; left > 0; left -= int64(len(a)) {
		a, b = a[:min(left, int64(len(a)))], b[:min(left, int64(len(b)))]
		_, errKept := io.ReadFull(kept, a)
		_, errNow := io.ReadFull(file, b)
		if err := errors.Join(errKept, errNow); err != nil || !bytes.Equal(a, b) {
			return false, err
		}
	}
	return true, nil
}

func (s *Store) matchesDisk(e *Entry) bool {
	data, err := s.openData(e)
	if err != nil {
		return false
	}
	defer data.Close()
	steps, err := compare(e, data)
	return err == nil && !slices.ContainsFunc(steps, func(each step) bool { return each.state != same })
}
