//go:build unix

package shim

import (
	"errors"
	"io"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// watcher tells when a shell is no more.
type watcher struct {
	pid int
	// exitFd turns readable when the process exits. It is -1 if the system has no such thing.
	exitFd int
	exited bool
	// maps is tied to the program that the process ran when it was opened, and reads as empty after an exec.
	// It is nil where there is no /proc.
	maps *os.File
}

func watch(pid int) *watcher {
	maps, _ := os.Open("/proc/" + strconv.Itoa(pid) + "/maps")
	return &watcher{pid: pid, exitFd: openExitFd(pid), maps: maps}
}

func (w *watcher) gone() bool {
	if w.maps != nil {
		if _, err := w.maps.ReadAt(make([]byte, 1), 0); errors.Is(err, io.EOF) {
			return true
		}
	}
	return !alive(w.pid)
}

// longestPause is how long the watcher may go without a look.
func (w *watcher) longestPause() time.Duration {
	if w.exitFd < 0 {
		return 4 * time.Second
	}
	return time.Hour
}

func alive(pid int) bool { return !errors.Is(unix.Kill(pid, 0), unix.ESRCH) }
