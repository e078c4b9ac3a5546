//go:build unix

package detach

import (
	"os"
	"syscall"
)

// lastDescriptor is the highest that a shell uses for its own copies of a pipe.
const lastDescriptor = 255

func start(program string, argv []string, attributes *os.ProcAttr) (*os.Process, error) {
	// Go closes its own descriptors in a child, but not those that the hook was started with.
	for fd := 3; fd <= lastDescriptor; fd++ {
		syscall.CloseOnExec(fd)
	}
	attributes.Sys = &syscall.SysProcAttr{Setsid: true}
	return os.StartProcess(program, argv, attributes)
}
