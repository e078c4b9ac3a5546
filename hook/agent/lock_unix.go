//go:build unix

package agent

import (
	"os"

	"golang.org/x/sys/unix"
)

// lock waits for a file's lock. If there is none to be had, the caller goes on without.
func lock(name string) (unlock func()) {
	file, err := os.Open(name)
	if err != nil {
		return func() {}
	}
	_ = unix.Flock(int(file.Fd()), unix.LOCK_EX)
	return func() { file.Close() }
}
