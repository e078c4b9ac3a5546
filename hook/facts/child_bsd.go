//go:build unix && !linux

package facts

import "syscall"

func endWithParent(*syscall.SysProcAttr) {}
