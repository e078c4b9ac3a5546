package journal

import (
	"errors"
	"io/fs"
	"os"
	"runtime"

	"github.com/gofrs/flock"

	"rein/internal/paths"
)

// LiveFile is a day's live file, open and locked.
type LiveFile struct {
	*os.File
	lock *flock.Flock
}

// Close closes the file and gives up its lock.
func (f *LiveFile) Close() error { return errors.Join(f.File.Close(), f.lock.Close()) }

// OpenDay opens a live file and locks it. Writers and readers share the lock, and rotation takes it alone
// before it removes the file, so no record is written to a file that has lost its name.
func OpenDay(name string, flags int, exclusive bool) (*LiveFile, error) {
	for {
		file, err := os.OpenFile(name, flags, paths.FileMode)
		if err != nil {
			return nil, err
		}
		live := &LiveFile{file, flock.New(name, flock.SetFlag(os.O_RDONLY))}
		named, err := live.hold(exclusive)
		if named && err == nil {
			return live, nil
		}
		if err = errors.Join(err, live.Close()); err != nil {
			return nil, err
		}
	}
}

// hold takes the lock, and reports whether the file still has its name. A day file never gets its name back,
// so if it has, the lock, which was taken by name, is on this file.
func (f *LiveFile) hold(exclusive bool) (named bool, err error) {
	switch {
	case runtime.GOOS == "windows": // an open file cannot be removed there, and a lock would bar writes
		return true, nil
	case exclusive:
		if err := f.lock.Lock(); err != nil {
			return false, err
		}
	default:
		_ = f.lock.RLock() // where the file system has no locks, a writer goes on without one and rotation does not
	}
	opened, err := f.Stat()
	if err != nil {
		return false, err
	}
	current, err := os.Stat(f.Name())
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return os.SameFile(opened, current), err
}
