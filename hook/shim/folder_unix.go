//go:build unix

package shim

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"rein/internal/paths"
)

// folder is a resident hook's private folder, named rein-UID-SHELLPID-RANDOM.
// The hook holds a lock on a file in it, which names it to a successor as a
// process id that may have been reused never could.
type folder struct {
	path           string
	request, reply int
}

func folderPrefix() string { return fmt.Sprintf("rein-%d-", os.Getuid()) }

func makeFolder(shellPid int) (_ *folder, err error) {
	f := &folder{}
	for _, parent := range []string{os.Getenv("XDG_RUNTIME_DIR"), os.TempDir(), "/tmp"} {
		if filepath.IsAbs(parent) {
			if f.path, err = os.MkdirTemp(parent, folderPrefix()+strconv.Itoa(shellPid)+"-"); err == nil {
				break
			}
		}
	}
	if err != nil {
		return nil, err
	}
	var requestErr, replyErr error
	f.request, requestErr = makeFifo(filepath.Join(f.path, "request"))
	f.reply, replyErr = makeFifo(filepath.Join(f.path, "reply"))
	if err := errors.Join(requestErr, replyErr, f.lock()); err != nil {
		f.remove()
		return nil, err
	}
	return f, nil
}

// Holding both ends keeps what is written while the shell has the FIFO closed.
func makeFifo(path string) (int, error) {
	if err := unix.Mkfifo(path, uint32(paths.FileMode)); err != nil {
		return -1, err
	}
	return unix.Open(path, unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
}

func (f *folder) lock() error {
	fd, err := unix.Open(filepath.Join(f.path, "lock"), unix.O_RDWR|unix.O_CREAT|unix.O_CLOEXEC, uint32(paths.FileMode))
	if err != nil {
		return err
	}
	return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK})
}

func (f *folder) remove() { _ = os.RemoveAll(f.path) } // what stays is swept by a later hook

// sweep ends this shell's earlier hooks, which may be hung, wakes those that were stopped and have lost their shell,
// and removes the folders of hooks that were killed.
func sweep(own *folder, shellPid int) {
	parent, prefix := filepath.Dir(own.path), folderPrefix()
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		rest, ours := strings.CutPrefix(entry.Name(), prefix)
		digits, _, _ := strings.Cut(rest, "-")
		pid, err := strconv.Atoi(digits)
		other := &folder{path: filepath.Join(parent, entry.Name())}
		if !ours || err != nil || other.path == own.path || !other.owned() {
			continue
		}
		switch holder, held := other.holder(); {
		case pid == shellPid && holder > 0:
			_ = unix.Kill(holder, unix.SIGKILL) // it may just have gone by itself
			other.remove()
		case holder > 0 && !alive(pid):
			_ = unix.Kill(holder, unix.SIGCONT) // it then finishes its record, and tidies up by itself
		case !held && (pid == shellPid || !alive(pid)):
			other.remove()
		}
	}
}

func (f *folder) owned() bool {
	var stat unix.Stat_t
	return unix.Lstat(f.path, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR && int(stat.Uid) == os.Getuid()
}

// holder returns the process that has the folder's lock, or 0 for one in another namespace.
// A folder with no lock file counts as held: it is being made, or is not a hook's.
func (f *folder) holder() (pid int, held bool) {
	file, err := os.Open(filepath.Join(f.path, "lock"))
	if err != nil {
		return 0, true
	}
	defer file.Close()
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	if unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock) != nil {
		return 0, true
	}
	return int(lock.Pid), lock.Type != unix.F_UNLCK
}
