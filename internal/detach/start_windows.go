package detach

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// start leaves the host's job, whose processes may all be ended with the hook, unless that job forbids it.
func start(program string, argv []string, attributes *os.ProcAttr) (*os.Process, error) {
	const apart = windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW
	attributes.Sys = &syscall.SysProcAttr{CreationFlags: apart | windows.CREATE_BREAKAWAY_FROM_JOB}
	if child, err := os.StartProcess(program, argv, attributes); err == nil {
		return child, nil
	}
	attributes.Sys.CreationFlags = apart
	return os.StartProcess(program, argv, attributes)
}
