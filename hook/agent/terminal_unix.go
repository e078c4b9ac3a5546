//go:build unix

package agent

import (
	"os"

	"golang.org/x/sys/unix"
)

// foregroundTerminal returns nil if there is no terminal, or if reading it would stop this process.
func foregroundTerminal() *os.File {
	tty, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	if err != nil {
		return nil
	}
	own, _ := unix.Getpgid(0) // it cannot fail for this process
	if group, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP); err != nil || group != own {
		tty.Close()
		return nil
	}
	return tty
}

// lock waits for a file's lock. If there is none to be had, the caller goes on without.
func lock(name string) (unlock func()) {
	file, err := os.Open(name)
	if err != nil {
		return func() {}
	}
	_ = unix.Flock(int(file.Fd()), unix.LOCK_EX)
	return func() { file.Close() }
}
