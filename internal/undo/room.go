package undo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"rein/internal/paths"
)

// So many small expired entries are removed at a time. Large ones all go at once.
const (
	sweepCount = 32
	sweepSize  = 1 << 20
)

// reserve makes the folder of a new entry, if there is room. The lock that it returns shows that its writer lives.
func (s *Store) reserve(ctx context.Context, at slot, limit int64) (*flock.Flock, error) {
	if err := os.MkdirAll(s.dir, paths.FolderMode); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.dir, "lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, err
	}
	used, err := s.sweep()
	if err != nil {
		return nil, err
	}
	if used+at.size > limit {
		return nil, fmt.Errorf("the undo store is full; to make room, delete copies in %s", s.dir)
	}
	if err := os.Mkdir(s.path(at, ""), paths.FolderMode); err != nil {
		return nil, err
	}
	claim := flock.New(s.path(at, dataFile))
	return claim, claim.Lock()
}

// Expire removes every entry that is past its time.
func (s *Store) Expire() error {
	slots, err := s.slots()
	for _, at := range slots {
		if s.expired(at) {
			err = errors.Join(err, os.RemoveAll(s.path(at, "")))
		}
	}
	return err
}

// sweep removes expired entries and those whose writers died, and returns the size of the rest.
func (s *Store) sweep() (used int64, err error) {
	slots, err := s.slots()
	removed := 0
	for _, at := range slots {
		switch dead := s.expired(at) || at.partial && s.abandoned(at); {
		case !dead:
			used += at.size
		case removed < sweepCount || at.size > sweepSize:
			removed++
			_ = os.RemoveAll(s.path(at, "")) // the next sweep tries again
		}
	}
	return used, err
}

func (s *Store) abandoned(at slot) bool {
	claim := flock.New(s.path(at, dataFile))
	defer claim.Close()
	// Shared, and with the name looked up again: a writer that has just finished has renamed its folder.
	free, _ := claim.TryRLock()
	_, err := os.Lstat(s.path(at, ""))
	return free && err == nil
}
