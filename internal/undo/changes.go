package undo

import (
	"io"
	"io/fs"
	"os"
	"time"
)

// Larger files are not read for a diff.
const maxShown = 1 << 20

// Change is one path that a restore would alter.
type Change struct {
	Path string
	// Now is nil if nothing is there.
	Now, Kept *Version
}

// Version is one state of a path.
type Version struct {
	Mode fs.FileMode
	Time time.Time
	Size int64
	// Content is a file's bytes or a link's target. It is left out if the file is Large.
	Content string
	Large   bool
}

// Changes calls visit for each path that a restore of e would alter by more than its time.
func (s *Store) Changes(e *Entry, visit func(Change)) error {
	data, steps, err := s.plan(e)
	if err != nil {
		return err
	}
	defer data.Close()
	for _, each := range steps {
		if each.state == same && each.now.Mode() == each.Mode {
			continue
		}
		change := Change{Path: each.path()}
		if change.Kept, err = each.version(each.content(data)); err != nil {
			return err
		}
		if each.now != nil {
			if change.Now, err = onDisk(each.path(), each.now); err != nil {
				return err
			}
		}
		visit(change)
	}
	return nil
}

func (i *item) version(content io.Reader) (*Version, error) {
	v := &Version{Mode: i.Mode, Time: i.modTime(), Size: i.Size, Content: string(i.Target), Large: i.Size > maxShown}
	if !i.Mode.IsRegular() || v.Large {
		return v, nil
	}
	text, err := io.ReadAll(io.LimitReader(content, maxShown))
	v.Content = string(text)
	return v, err
}

func onDisk(path string, info fs.FileInfo) (*Version, error) {
	it, err := describe(path, info)
	var file *os.File
	if err == nil && it.Mode.IsRegular() {
		file, err = openRegular(path)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return it.version(file)
}
