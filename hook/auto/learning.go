package auto

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"time"

	"rein/hook/reviewer"
	"rein/internal/paths"
	"rein/rules"
)

const (
	signatureVersion = "2"
	lessonLife       = 30 * 24 * time.Hour
	maxLessons       = 100
	maxLearnedAllows = 50 // in one session
)

// lesson is a signature in a workspace.
type lesson struct {
	Workspace string `json:"workspace"`
	Kind      string `json:"kind"`
	Skeleton  string `json:"skeleton"`
}

// Entry is a signature, and how often a human has approved it since last refusing it.
type Entry struct {
	Key string `json:"key"`
	lesson
	Count int `json:"count"`
	// FirstAt and LastAt are in milliseconds since the epoch.
	FirstAt int64 `json:"firstAt"`
	LastAt  int64 `json:"lastAt"`
}

// book is the file of all workspaces' entries.
type book struct {
	Version int              `json:"version"`
	Entries map[string]Entry `json:"entries"`
}

func (l lesson) key() string {
	sum := sha256.Sum256([]byte(strings.Join([]string{signatureVersion, l.Kind, l.Workspace, l.Skeleton}, "|")))
	return hex.EncodeToString(sum[:])
}

// The workspace comes last, since it alone may hold the separator.
func (l lesson) ticket() string {
	if l.Skeleton == "" {
		return ""
	}
	return l.Kind + "|" + l.Skeleton + "|" + l.Workspace
}

func fromTicket(ticket string) (lesson, bool) {
	kind, rest, _ := strings.Cut(ticket, "|")
	skeleton, workspace, ok := strings.Cut(rest, "|")
	return lesson{workspace, kind, skeleton}, ok
}

// asMessage tells the reviewer of the user's earlier answers. The signature is the agent's text, so it is in the question.
func (l lesson) asMessage() reviewer.Message {
	return reviewer.Message{
		Question: "May calls of this form run in this workspace: " + l.Skeleton,
		Text:     "I have approved that form several times. Those calls had other values, so check the values of this one.",
	}
}

func bookFile(dirs paths.Dirs) string { return filepath.Join(dirs.State, folder, "learning.json") }

// Learned returns the entries that have not expired, most recently answered first.
func Learned(dirs paths.Dirs) ([]Entry, error) {
	if dirs.State == "" {
		return nil, paths.ErrNoHome
	}
	stored, err := load[book](bookFile(dirs))
	maps.DeleteFunc(stored.Entries, func(key string, e Entry) bool {
		return key != e.key() || key != e.Key || time.Since(time.UnixMilli(e.LastAt)) > lessonLife
	})
	entries := slices.Collect(maps.Values(stored.Entries))
	sort.SliceStable(entries, func(i, j int) bool {
		a, b := &entries[i], &entries[j]
		return cmp.Or(cmp.Compare(b.LastAt, a.LastAt), strings.Compare(a.Key, b.Key)) < 0
	})
	return entries, err
}

func (s *Session) knows(l lesson, policy *rules.Policy) bool {
	entries, _ := Learned(s.dirs) // what cannot be read is not learned
	return slices.ContainsFunc(entries, func(e Entry) bool { return e.lesson == l && e.Count >= policy.Review.Threshold() })
}

// revise changes the entries, and keeps the first maxLessons of the result.
func revise(dirs paths.Dirs, change func([]Entry) []Entry) error {
	return locked(dirs, patience(), func() error {
		entries, err := Learned(dirs)
		if err != nil {
			return err
		}
		entries = change(entries)
		stored := book{Version: 1, Entries: map[string]Entry{}}
		for _, entry := range entries[:min(len(entries), maxLessons)] {
			stored.Entries[entry.Key] = entry
		}
		return save(bookFile(dirs), &stored)
	})
}

func learn(dirs paths.Dirs, l lesson, allowed bool) error {
	return revise(dirs, func(entries []Entry) []Entry {
		now := time.Now().UnixMilli()
		entry := Entry{Key: l.key(), lesson: l, FirstAt: now}
		if at := slices.IndexFunc(entries, func(e Entry) bool { return e.lesson == l }); at >= 0 {
			entry = entries[at]
			entries = slices.Delete(entries, at, at+1)
		} else if !allowed {
			return entries
		}
		entry.Count, entry.LastAt = entry.Count+1, now
		if !allowed {
			entry.Count = 0
		}
		return slices.Insert(entries, 0, entry)
	})
}

// Revoke forgets the entries with these keys.
func Revoke(dirs paths.Dirs, keys []string) error {
	return revise(dirs, func(entries []Entry) []Entry {
		return slices.DeleteFunc(entries, func(e Entry) bool { return slices.Contains(keys, e.Key) })
	})
}
