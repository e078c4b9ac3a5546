//go:build unix && !linux

package shim

func openExitFd(int) int { return -1 }
