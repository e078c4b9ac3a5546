package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rein/internal/stamp"
	"rein/internal/worktree"
)

const (
	// A line's copy lists at most this many files and folders.
	maxItems = 100_000
	// Of logs, build products and temporary files, a line has only so much copied.
	maxDisposableBytes = 4 << 20
	maxDisposableItems = 1000
	// For more files than this, it is quicker to ask git which it holds than to copy them.
	fewFiles = 16
)

// Kept is what Begin made of a plan.
type Kept struct {
	// ID is that of the entry. It is empty if there was nothing to record.
	ID string
	// Lost says what the line would destroy of which there is no copy. It is nil if there is no such thing.
	Lost error
	// Broken is true if that is something whose copy was promised.
	Broken bool
}

// Begin records what a line is about to change, for as long as ctx lasts. It copies at most limit bytes that were not promised.
func (s *Store) Begin(ctx context.Context, line Line, plan *Plan, limit int64) Kept {
	e := s.newEntry(line)
	e.Unrecorded = plan.Unforeseen
	for _, ref := range plan.Refs {
		e.Refs = append(e.Refs, Ref{Text(ref.Repo), Text(ref.Name), ref.Commit})
	}
	listing := listing{ctx: ctx, entry: e, at: map[string]int{}}
	for _, target := range plan.Targets {
		listing.add(target)
	}
	for _, move := range plan.Moves {
		if moved, _ := look(string(move.From)); moved != nil { // what cannot be seen cannot be moved
			e.Moves = append(e.Moves, Move{move.From, move.To, moved.Inode})
		}
	}
	// A person's line that only adds something has nothing to take back. An agent's is part of its session.
	if !e.risksLoss() && len(plan.Checkpoints) == 0 && !line.Turn && (!line.Agent || len(e.Items) == 0) {
		return Kept{}
	}
	err := s.begin(ctx, e, plan.Checkpoints, limit)
	kept := Kept{ID: e.ID, Lost: e.lost()}
	if kept.Lost == nil && !line.Agent && e.Unrecorded != plan.Unforeseen {
		kept.Lost = errors.New(e.Unrecorded)
	}
	for _, item := range e.Items {
		kept.Broken = kept.Broken || item.Promised && item.Node != nil && (err != nil || item.Node.Unkept != "")
	}
	if err != nil {
		kept.ID, kept.Lost = "", nil
		if e.risksLoss() {
			kept.Lost = err
		}
	}
	return kept
}

func (s *Store) newEntry(line Line) *Entry {
	return &Entry{ID: fmt.Sprintf("%08x", rand.Uint32()), At: s.now(), Line: line}
}

func (s *Store) begin(ctx context.Context, e *Entry, checkpoints []Checkpoint, limit int64) error {
	pending := s.choose(ctx, e, limit)
	if err := s.makeRoom(ctx, pending); err != nil {
		for _, item := range pending {
			item.Node.Unkept = err.Error()
		}
		pending = nil
	}
	// The entry is written even when the time is up, so that `rein undo` can say what is missing.
	locking, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	unlock, err := s.lock(locking, false)
	if err != nil {
		return err
	}
	defer unlock()
	var grown int64
	for _, item := range pending {
		size, err := s.keepContent(ctx, item.Node, false)
		if item.Node.Unkept = whyUnkept(err); !item.Promised {
			grown += size
		}
	}
	open := opening{Entry: e}
	for _, checkpoint := range checkpoints {
		snapshots, size, err := s.checkpoint(ctx, checkpoint)
		if open.Snapshots, grown = append(open.Snapshots, snapshots...), grown+size; err != nil {
			e.Unrecorded = "no checkpoint of " + checkpoint.Root + " was taken: " + whyUnkept(err)
		}
	}
	s.grow(grown)
	if err := s.saveOpening(&open); err != nil {
		return err
	}
	return s.write(record{Begin: e}, false)
}

func whyUnkept(err error) string {
	if err == nil {
		return ""
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return isTooSlow
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err.Error()
	}
	return err.Error()
}

// choose returns the items whose content is to be copied, promised ones first. It says of the other files that git holds
// them, or why they are not kept.
func (s *Store) choose(ctx context.Context, e *Entry, limit int64) []*Item {
	var files []*Item
	var listed []worktree.File
	var size int64
	askGit, deleted := false, map[Text]bool{}
	for i := range e.Items {
		if item := &e.Items[i]; item.Node.IsFile() && item.Node.Holds == whole {
			files, size = append(files, item), size+item.Node.Size
			askGit = askGit || s.secret(string(item.Path))
		} else if item.Fate == Deleted {
			deleted[item.Path] = true
		}
	}
	var committed map[string]worktree.Blob
	if askGit || len(files) > fewFiles || size > piece {
		for _, item := range files {
			if info, err := os.Lstat(string(item.Path)); err == nil && !item.Promised {
				listed = append(listed, worktree.File{Path: string(item.Path), Info: info})
			}
		}
		committed = worktree.Committed(ctx, listed)
	}
	// With too little room for all, the small ones go first.
	rank := func(item *Item) int64 {
		if item.Promised {
			return -1
		}
		return item.Node.Size
	}
	slices.SortStableFunc(files, func(a, b *Item) int {
		return cmp.Compare(rank(a), rank(b))
	})
	disposable := int64(maxDisposableBytes)
	return slices.DeleteFunc(files, func(item *Item) bool {
		left := &limit
		if item.Disposable {
			left = &disposable
		}
		blob, held := committed[string(item.Path)]
		switch node := item.Node; {
		case held && !deleted[Text(filepath.Join(blob.Repo, ".git"))]:
			node.Repo, node.Blob = Text(blob.Repo), blob.ID+":"+relative(blob.Repo, string(item.Path))
		case s.secret(string(item.Path)):
			node.Unkept = isSecret
		case item.Promised:
			return false
		case node.Size > *left:
			node.Unkept = isTooLarge
		default:
			*left -= node.Size
			return false
		}
		return true
	})
}

// risksLoss reports whether the line may take anything away.
func (e *Entry) risksLoss() bool {
	return len(e.Moves)+len(e.Refs) > 0 || e.Unrecorded != "" ||
		slices.ContainsFunc(e.Items, func(item Item) bool { return item.Node != nil && item.Fate != Added })
}

// lost says what the line would destroy of which there is no copy.
func (e *Entry) lost() error {
	var unkept []Item
	for _, item := range e.Items {
		if item.Node != nil && item.Node.Unkept != "" && !item.Disposable {
			unkept = append(unkept, item)
		}
	}
	switch len(unkept) {
	case 0:
		return nil
	case 1:
		return fmt.Errorf("%s: %s", unkept[0].Path, unkept[0].Node.Unkept)
	}
	return fmt.Errorf("%s and %d more: %s", unkept[0].Path, len(unkept)-1, unkept[0].Node.Unkept)
}

// listing turns a plan's targets into an entry's items.
type listing struct {
	ctx   context.Context
	entry *Entry
	// at holds the position of each path's item.
	at         map[string]int
	disposable int
}

func (l *listing) add(target Target) {
	node, err := look(target.Path)
	if err != nil || node == nil && (target.Fate == Deleted || target.Fate == Altered) || node != nil && special(node.Mode) {
		return // what this user cannot see, they cannot change either
	}
	if node.IsFolder() && target.Fate != Altered && !target.Tree {
		return
	}
	if l.item(target, node) && node.IsFolder() && target.Tree && target.Fate != Added {
		l.descend(target)
	}
}

// item adds one path, and reports whether to go on. A path with two fates counts as overwritten.
func (l *listing) item(target Target, node *Node) bool {
	item := Item{Path: Text(target.Path), Node: node, Fate: cmp.Or(target.Fate, Overwritten), Promised: target.Promised, Disposable: target.Disposable}
	at, seen := l.at[target.Path]
	switch {
	case seen:
		old := &l.entry.Items[at]
		item.Promised, item.Disposable = item.Promised || old.Promised, item.Disposable && old.Disposable
		switch {
		case target.Fate == "" && old.Fate == Deleted:
			item.Fate = Deleted
		case item.Fate != old.Fate:
			item.Fate = Overwritten
		}
	case target.Disposable && l.disposable >= maxDisposableItems:
		return false
	case len(l.entry.Items) >= maxItems || l.ctx.Err() != nil:
		if !target.Disposable && target.Fate != Added {
			l.entry.Items = append(l.entry.Items, Item{Path: item.Path, Node: &Node{Unkept: "there are too many files to list in time"}, Fate: item.Fate, Promised: item.Promised})
			l.at[target.Path] = len(l.entry.Items) - 1
		}
		return false
	default:
		at, l.at[target.Path], l.entry.Items = len(l.entry.Items), len(l.entry.Items), append(l.entry.Items, item)
		if target.Disposable {
			l.disposable++
		}
	}
	switch {
	case node == nil:
	case item.Fate == Deleted:
		node.Born = stamp.BornAt(target.Path).UnixMicro()
	case item.Fate == Added && node.IsFile():
		node.Holds = start
	case item.Fate == Altered:
		node.Holds = attributes
	}
	l.entry.Items[at] = item
	return true
}

func (l *listing) descend(folder Target) bool {
	entries, _ := os.ReadDir(folder.Path) // what cannot be listed cannot be deleted or changed either
	for _, each := range entries {
		inner := folder
		inner.Path = filepath.Join(folder.Path, each.Name())
		node, _ := look(inner.Path)
		if node == nil || special(node.Mode) {
			continue
		}
		if node.IsFolder() && folder.Fate != Altered && worktree.Disposable(l.ctx, inner.Path) {
			if folder.Fate == Overwritten { // it needs no copy, but if it is moved it has to be recognised
				l.item(Target{Path: inner.Path, Fate: Altered, Disposable: true}, node)
			}
			continue
		}
		if !l.item(inner, node) || node.IsFolder() && !l.descend(inner) {
			return false
		}
	}
	return true
}
