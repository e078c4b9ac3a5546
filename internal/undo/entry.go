package undo

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// Entry is what was kept before one line ran.
type Entry struct {
	ID        string    `json:"id"`
	At        time.Time `json:"at"`
	Command   string    `json:"command"`
	Workspace Text      `json:"workspace"`
	// DisplacedBy is the entry whose restore would have overwritten these files, or "".
	DisplacedBy string `json:"displacedBy,omitempty"`
	// Paths are the topmost items.
	Paths []Text `json:"paths"`
	Refs  []Ref  `json:"refs,omitempty"`
	// Files counts files and links, and Bytes is their size.
	Files    int   `json:"files"`
	Bytes    int64 `json:"bytes"`
	Restored bool  `json:"restored"`

	slot  slot
	items []item
}

// Ref is a branch, or with the name "refs/stash" a stash entry.
type Ref struct {
	Repo   Text   `json:"repo"`
	Name   Text   `json:"name"`
	Commit string `json:"commit"`
}

// Text is any bytes. JSON takes only UTF-8, so it is stored with the escapes of a Go string.
type Text string

// MarshalText implements encoding.TextMarshaler.
func (t Text) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(t))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Text) UnmarshalText(data []byte) error {
	text, err := strconv.Unquote(`"` + string(data) + `"`)
	*t = Text(text)
	return err
}

// item is one file, link or folder. A folder comes before all that is in it.
type item struct {
	Path Text        `json:"path"`
	Mode fs.FileMode `json:"mode"`
	// Seconds and Nanos are the time of the last change.
	Seconds int64 `json:"seconds"`
	Nanos   int   `json:"nanos"`
	UID     int   `json:"uid"`
	GID     int   `json:"gid"`
	Target  Text  `json:"target,omitempty"`
	Offset  int64 `json:"offset,omitempty"`
	Size    int64 `json:"size,omitempty"`
}

func (i *item) path() string       { return string(i.Path) }
func (i *item) modTime() time.Time { return time.Unix(i.Seconds, int64(i.Nanos)) }
func (i *item) isLink() bool       { return i.Mode&fs.ModeSymlink != 0 }

type manifest struct {
	*Entry
	Items []item `json:"items"`
}

func (s *Store) read(at slot) (*Entry, error) {
	stored := manifest{Entry: &Entry{slot: at}}
	text, err := os.ReadFile(s.path(at, manifestFile))
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	if err == nil {
		err = stored.check()
	}
	if err != nil {
		return nil, fmt.Errorf("the copy %s is damaged: %w; what is left of it is in %s", at.id, err, s.path(at, ""))
	}
	_, err = os.Lstat(s.path(at, restoredFile))
	stored.ID, stored.items, stored.Restored = at.id, stored.Items, err == nil
	return stored.Entry, nil
}

// check makes sure that each item is one of Paths or lies in a folder of the entry, and never beneath one of its links.
func (m *manifest) check() error {
	top, folders := map[Text]bool{}, map[string]bool{}
	for _, path := range m.Paths {
		top[path] = true
	}
	for _, it := range m.Items {
		path := it.path()
		placed := filepath.IsAbs(path) && filepath.Clean(path) == path && (top[it.Path] || folders[filepath.Dir(path)])
		if !placed || it.Offset < 0 || it.Size < 0 || it.Offset+it.Size > m.Bytes {
			return fmt.Errorf("its record of %q makes no sense", path)
		}
		folders[path] = it.Mode.IsDir()
	}
	return nil
}

// openData opens an entry's bytes, if they are all there.
func (s *Store) openData(e *Entry) (*os.File, error) {
	info, err := os.Stat(s.path(e.slot, dataFile))
	if err != nil {
		return nil, err
	}
	if info.Size() != e.Bytes {
		return nil, fmt.Errorf("the copy %s is damaged: it has %d of %d bytes, in %s", e.ID, info.Size(), e.Bytes, s.path(e.slot, ""))
	}
	return os.Open(s.path(e.slot, dataFile))
}
