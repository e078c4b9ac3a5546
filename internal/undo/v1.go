package undo

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Version 1 of the store has a folder for each entry, named ID_TIME_SIZE_HASH, with a manifest and one file of data.
// Its entries are read as open ones that never end. docs/undo-store.md gives the format.

type oldManifest struct {
	Command     string `json:"command"`
	Workspace   Text   `json:"workspace"`
	DisplacedBy string `json:"displacedBy"`
	Paths       []Text `json:"paths"`
	Refs        []Ref  `json:"refs"`
	Bytes       int64  `json:"bytes"`
	Items       []struct {
		Path   Text  `json:"path"`
		Offset int64 `json:"offset"`
		Node
	} `json:"items"`
}

// oldEntries returns what the names of the entries' folders say, oldest first.
func (s *Store) oldEntries() []*Entry {
	folders, _ := os.ReadDir(s.old) // most stores have none
	var entries []*Entry
	for _, folder := range folders {
		if fields := strings.Split(folder.Name(), "_"); len(fields) == 4 {
			if nanos, err := strconv.ParseInt(fields[1], 10, 64); err == nil {
				entries = append(entries, &Entry{ID: fields[0], At: time.Unix(0, nanos), folder: filepath.Join(s.old, folder.Name())})
			}
		}
	}
	slices.SortFunc(entries, func(a, b *Entry) int { return a.At.Compare(b.At) })
	return entries
}

func (s *Store) expireOld() (err error) {
	for _, e := range s.oldEntries() {
		if s.expired(e) {
			err = errors.Join(err, removeAll(e.folder))
		}
	}
	return err
}

// readOld returns the whole entries. One that cannot be read is left out, and named in the error.
func (s *Store) readOld() (entries []*Entry, err error) {
	for _, e := range s.oldEntries() {
		if s.expired(e) || strings.HasSuffix(e.folder, ".partial") {
			continue
		}
		if unread := e.readManifest(); unread != nil {
			err = errors.Join(err, fmt.Errorf("the copy %s is damaged: %w; what is left of it is in %s", e.ID, unread, e.folder))
			continue
		}
		entries = append(entries, e)
	}
	return entries, err
}

func (e *Entry) readManifest() error {
	var m oldManifest
	text, err := os.ReadFile(filepath.Join(e.folder, "manifest.json"))
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err != nil {
		return err
	}
	e.Command, e.Workspace, e.Refs = m.Command, m.Workspace, m.Refs
	if m.DisplacedBy != "" {
		e.Undoes = []string{m.DisplacedBy}
	}
	folders := map[string]bool{}
	for _, it := range m.Items {
		// Each item is one of Paths or lies in a folder of the entry, and never beneath one of its links.
		name := string(it.Path)
		placed := filepath.IsAbs(name) && filepath.Clean(name) == name && (folders[dir(name)] || slices.Contains(m.Paths, it.Path))
		if !placed || it.Offset < 0 || it.Size < 0 || it.Offset+it.Size > m.Bytes {
			return fmt.Errorf("its record of %q makes no sense", name)
		}
		folders[name], it.source, it.offset = it.Mode.IsDir(), filepath.Join(e.folder, "data"), it.Offset
		e.Items = append(e.Items, Item{Path: it.Path, Node: &it.Node, Fate: Overwritten})
	}
	_, err = os.Lstat(e.oldMarker())
	e.Restored = err == nil
	return nil
}

// oldMarker is the file that exists once an entry of version 1 has been restored.
func (e *Entry) oldMarker() string { return filepath.Join(e.folder, "restored") }
