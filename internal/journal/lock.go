package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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

// Unlock gives up the lock, and leaves the file open.
func (f *LiveFile) Unlock() error { return f.lock.Unlock() }

// OpenDay opens a live file and locks it. Writers and readers share the lock, and rotation takes it alone
// before it removes the file, so no record is written to a file that has lost its name.
func OpenDay(name string, flags int, exclusive bool) (*LiveFile, error) {
	if runtime.GOOS == "windows" {
		return lockThenOpen(name, flags, exclusive)
	}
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

// lockThenOpen is OpenDay for Windows, where a file's own lock would bar writes and an open file cannot be removed.
// The lock is on a file beside it.
func lockThenOpen(name string, flags int, exclusive bool) (*LiveFile, error) {
	if _, err := os.Stat(name); err != nil && flags&os.O_CREATE == 0 {
		return nil, err
	}
	lock := flock.New(filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".lock"))
	if err := take(lock, exclusive); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(name, flags, paths.FileMode)
	if err != nil {
		_ = lock.Close() // the first error is the one to tell
		return nil, err
	}
	return &LiveFile{file, lock}, nil
}

// Remove removes a file that is locked alone. It still has to be closed.
func (f *LiveFile) Remove() error {
	if runtime.GOOS != "windows" {
		return os.Remove(f.Name())
	}
	err := errors.Join(f.File.Close(), os.Remove(f.Name()), f.lock.Close())
	_ = os.Remove(f.lock.Path()) // it fails, as it must, while another process waits for the lock
	return err
}

func take(lock *flock.Flock, exclusive bool) error {
	if exclusive {
		return lock.Lock()
	}
	_ = lock.RLock() // where the file system has no locks, a writer goes on without one and rotation does not
	return nil
}

// hold takes the lock, and reports whether the file still has its name. A day file never gets its name back,
// so if it has, the lock, which was taken by name, is on this file.
func (f *LiveFile) hold(exclusive bool) (named bool, err error) {
	if err := take(f.lock, exclusive); err != nil {
		return false, err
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
