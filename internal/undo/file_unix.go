//go:build unix

package undo

import (
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// openPlainly neither follows a link nor waits for a FIFO.
const openPlainly = unix.O_NOFOLLOW | unix.O_NONBLOCK

func identity(info fs.FileInfo) (uid, gid int, inode uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid), stat.Ino
}

func hardLinked(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }

func link(target, name string) error { return os.Symlink(target, name) }

// setTime sets the times of a link itself, and not of its target.
func setTime(path string, at time.Time) error {
	spec, err := unix.TimeToTimespec(at)
	if err == nil {
		err = unix.UtimesNanoAt(unix.AT_FDCWD, path, []unix.Timespec{spec, spec}, unix.AT_SYMLINK_NOFOLLOW)
	}
	if err != nil {
		return &fs.PathError{Op: "set the time of", Path: path, Err: err}
	}
	return nil
}

func removeAll(name string) error { return os.RemoveAll(name) }
