// Package undo keeps copies of what a line is about to lose, and brings them back.
//
// An entry is a folder with a manifest, which lists files, links, folders and git refs, and one data file with the
// files' bytes end to end. It is written under a name that ends in ".partial" and then renamed, so it appears whole or
// not at all. Its name holds its age and size, so one listing of the store tells how full that is. The store's lock is
// held only to reserve room. docs/undo.md gives the format.
//
// A restore first keeps whatever it would overwrite as a new entry, and never changes the entry that it reads from.
// So one that is cut short can be run again.
package undo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"rein/internal/paths"
)

const (
	lifetime = 7 * 24 * time.Hour
	capacity = 1 << 30

	manifestFile = "manifest.json"
	dataFile     = "data"
	restoredFile = "restored"
	partial      = ".partial"
)

// Store is one user's copies. Any number of processes may use it at once.
type Store struct {
	dir      string
	capacity int64
	now      func() time.Time
}

// Open returns the store in a state folder. It touches nothing yet.
func Open(state string) (*Store, error) {
	if state == "" {
		return nil, paths.ErrNoHome
	}
	return &Store{dir: filepath.Join(state, "undo", "v1"), capacity: capacity, now: time.Now}, nil
}

// slot is what the name of an entry's folder says.
type slot struct {
	id   string
	at   time.Time
	size int64
	// print is a hash of the line and of what it would lose.
	print   string
	partial bool
}

func (s slot) name() string {
	name := fmt.Sprintf("%s_%d_%d_%s", s.id, s.at.UnixNano(), s.size, s.print)
	if s.partial {
		name += partial
	}
	return name
}

func parseSlot(name string) (slot, bool) {
	name, unfinished := strings.CutSuffix(name, partial)
	fields := strings.Split(name, "_")
	if len(fields) != 4 {
		return slot{}, false
	}
	nanos, badTime := strconv.ParseInt(fields[1], 10, 64)
	size, badSize := strconv.ParseInt(fields[2], 10, 64)
	return slot{fields[0], time.Unix(0, nanos), size, fields[3], unfinished}, badTime == nil && badSize == nil
}

func (s *Store) path(at slot, file string) string { return filepath.Join(s.dir, at.name(), file) }

func (s *Store) expired(at slot) bool { return s.now().Sub(at.at) > lifetime }

// slots lists the store, in no order.
func (s *Store) slots() ([]slot, error) {
	dir, err := os.Open(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer dir.Close()
	found, err := dir.Readdirnames(0)
	slots := make([]slot, 0, len(found))
	for _, each := range found {
		if at, ok := parseSlot(each); ok {
			slots = append(slots, at)
		}
	}
	return slots, err
}

// live lists the whole entries that have not expired, newest first.
func (s *Store) live() ([]slot, error) {
	slots, err := s.slots()
	sort.SliceStable(slots, func(i, j int) bool { return slots[i].at.After(slots[j].at) })
	return slices.DeleteFunc(slots, func(at slot) bool { return at.partial || s.expired(at) }), err
}

// List returns the entries, newest first. One that cannot be read is left out, and named in the error.
func (s *Store) List() ([]*Entry, error) {
	slots, err := s.live()
	var entries []*Entry
	for _, at := range slots {
		entry, unread := s.read(at)
		if unread == nil {
			entries = append(entries, entry)
		}
		err = errors.Join(err, unread)
	}
	return entries, err
}

// Find returns the entry with an id.
func (s *Store) Find(id string) (*Entry, error) {
	slots, err := s.live()
	if err != nil {
		return nil, err
	}
	for _, at := range slots {
		if strings.EqualFold(at.id, id) {
			return s.read(at)
		}
	}
	return nil, fmt.Errorf("there is no copy %q; copies last 7 days, and `rein undo --list` shows them", id)
}

// Last returns the newest entry that is not yet restored, of the workspace if that has one. It is nil if there is none.
// What a restore has displaced does not count, so that one undo after another goes further back.
func (s *Store) Last(workspace string) (*Entry, error) {
	slots, err := s.live()
	var elsewhere *Entry
	for _, at := range slots {
		entry, unread := s.read(at)
		switch {
		case unread != nil || entry.Restored || entry.DisplacedBy != "":
		case len(entry.Refs) == 0 && s.matchesDisk(entry): // its line never ran
		case string(entry.Workspace) == workspace:
			return entry, nil
		default:
			elsewhere = cmp.Or(elsewhere, entry)
		}
	}
	return elsewhere, err
}
