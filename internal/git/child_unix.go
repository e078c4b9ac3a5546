//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// leash sees that a command which hangs does not outlast its context. The git on PATH may be a wrapper with children.
func leash(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	endWithParent(command.SysProcAttr)
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
