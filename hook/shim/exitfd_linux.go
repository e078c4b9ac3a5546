package shim

import "golang.org/x/sys/unix"

func openExitFd(pid int) int {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return -1
	}
	return fd
}
