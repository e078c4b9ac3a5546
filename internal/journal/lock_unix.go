//go:build unix

package journal

import (
	"errors"
	"os"
	"syscall"
)

// hold locks an open day file until it is closed, and reports whether the file still has its name.
// Where the file system has no locks, a writer goes on without one and rotation does not.
func hold(file *os.File, exclusive bool) (bool, error) {
	how := syscall.LOCK_SH
	if exclusive {
		how = syscall.LOCK_EX
	}
	err := error(syscall.EINTR)
	for errors.Is(err, syscall.EINTR) {
		err = syscall.Flock(int(file.Fd()), how)
	}
	if err != nil && exclusive {
		return false, err
	}
	var stat syscall.Stat_t
	err = syscall.Fstat(int(file.Fd()), &stat)
	return stat.Nlink > 0, err
}
