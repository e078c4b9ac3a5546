package undo

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rein/hook/model"
	"rein/internal/paths"
)

const (
	// What an entry and each of its items are charged beyond their bytes and names.
	entryCost = 12 << 10
	itemCost  = 160
	// The clock is read after each piece of a file.
	piece = 4 << 20
	// A line that is judged again within this time shares the first copy, if that still matches the disk.
	sameLine = time.Minute
)

// Loss is what a line would lose.
type Loss struct {
	model.Keep
	// Command is stored as it is given, so it must be redacted.
	Command, Workspace string
}

// Keep copies a loss, and returns the entry's id. That is "" if none of it exists. A copy that is not needed leaves an
// eighth of the store free for those that are.
func (s *Store) Keep(ctx context.Context, loss Loss) (string, error) {
	entry := &Entry{Command: loss.Command, Workspace: Text(loss.Workspace)}
	for _, ref := range loss.Refs {
		entry.Refs = append(entry.Refs, Ref{Text(ref.Repo), Text(ref.Name), ref.Commit})
	}
	limit := s.capacity
	if !loss.Needed {
		limit -= limit / 8
	}
	id, err := s.keep(ctx, entry, loss.Paths, limit)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("copying takes too long")
	}
	return id, err
}

func (s *Store) keep(ctx context.Context, entry *Entry, tops []string, limit int64) (string, error) {
	size, err := entry.scan(ctx, tops, limit)
	if err != nil || len(entry.items)+len(entry.Refs) == 0 {
		return "", err
	}
	hash := sha256.New()
	fmt.Fprint(hash, entry.Command, entry.DisplacedBy, entry.Refs, entry.items)
	entry.ID, entry.At = fmt.Sprintf("%08x", rand.Uint32()), s.now()
	at := slot{id: entry.ID, at: entry.At, size: size, print: fmt.Sprintf("%x", hash.Sum(nil)[:8]), partial: true}
	if id := s.twin(at); id != "" {
		return id, nil
	}

	claim, err := s.reserve(ctx, at, limit)
	if err != nil {
		return "", err
	}
	defer claim.Close()
	defer os.RemoveAll(s.path(at, ""))
	if err := s.write(ctx, at, entry); err != nil {
		return "", err
	}
	whole := at
	whole.partial = false
	if err := os.Rename(s.path(at, ""), s.path(whole, "")); err != nil {
		return "", err
	}
	return entry.ID, nil
}

// scan lists all that is at and beneath tops, and returns the room that it needs. FIFOs, sockets and devices hold no
// data, and are left out.
func (e *Entry) scan(ctx context.Context, tops []string, limit int64) (int64, error) {
	size := int64(entryCost + len(e.Command))
	seen := map[string]bool{}
	for _, top := range slices.Sorted(slices.Values(tops)) {
		parent, err := filepath.EvalSymlinks(filepath.Dir(top))
		if absent(err) {
			continue
		} else if err != nil {
			return 0, err
		}
		top = filepath.Join(parent, filepath.Base(top))
		before := len(e.items)
		err = filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
			if absent(err) || err == nil && (seen[path] || special(info.Mode())) {
				return nil
			} else if err != nil {
				return err
			}
			it, err := describe(path, info)
			seen[path], e.items = true, append(e.items, it)
			if size += it.Size + int64(itemCost+len(path)+len(it.Target)); size > limit {
				return errors.New("it is too large for the undo store")
			}
			return errors.Join(err, ctx.Err())
		})
		if err != nil {
			return 0, err
		}
		if len(e.items) > before {
			e.Paths = append(e.Paths, Text(top))
		}
	}
	return size, nil
}

func special(mode fs.FileMode) bool { return mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 }

func describe(path string, info fs.FileInfo) (item, error) {
	it := item{Path: Text(path), Mode: info.Mode(), Seconds: info.ModTime().Unix(), Nanos: info.ModTime().Nanosecond()}
	it.UID, it.GID = owner(info)
	if it.Mode.IsRegular() {
		it.Size = info.Size()
	}
	if !it.isLink() {
		return it, nil
	}
	target, err := os.Readlink(path)
	it.Target = Text(target)
	return it, err
}

// twin returns the id of the newest entry if it is fresh and holds just what this one would, or "".
// An older one will not do, since undo goes by the order of the entries.
func (s *Store) twin(of slot) string {
	slots, _ := s.live() // reserve reports a store that cannot be read
	for _, at := range slots[:min(len(slots), 1)] {
		if at.print == of.print && of.at.Sub(at.at) < sameLine {
			if entry, err := s.read(at); err == nil && !entry.Restored && s.matchesDisk(entry) {
				return at.id
			}
		}
	}
	return ""
}

func (s *Store) write(ctx context.Context, at slot, entry *Entry) error {
	// Displaced work is about to be overwritten by rein itself, and nobody is waiting at a prompt.
	durable := entry.DisplacedBy != ""
	err := create(s.path(at, dataFile), 0, durable, func(data *os.File) error {
		for i := range entry.items {
			it := &entry.items[i]
			if it.Mode.IsRegular() {
				if err := appendFile(ctx, data, it); err != nil {
					return err
				}
				it.Offset = entry.Bytes
				entry.Bytes += it.Size
			}
			if !it.Mode.IsDir() {
				entry.Files++
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return create(s.path(at, manifestFile), os.O_EXCL, durable, func(file *os.File) error {
		return json.NewEncoder(file).Encode(manifest{entry, entry.items})
	})
}

func create(path string, flag int, durable bool, fill func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, paths.FileMode)
	if err != nil {
		return err
	}
	if err = fill(file); err == nil && durable {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// appendFile copies a file up to the size that it had when it was listed.
func appendFile(ctx context.Context, data *os.File, it *item) error {
	file, err := openRegular(it.path())
	if err != nil {
		return err
	}
	defer file.Close()
	for done := int64(0); done < it.Size && ctx.Err() == nil; {
		n, err := io.CopyN(data, file, min(piece, it.Size-done))
		if done += n; errors.Is(err, io.EOF) {
			it.Size = done
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// openRegular opens what was just seen to be a regular file, and copes if it no longer is one.
func openRegular(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|openPlainly, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, fmt.Errorf("%s changed while it was read", path)
	}
	return file, nil
}
