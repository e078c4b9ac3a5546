package notify

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"syscall"
)

// shellCommand passes the line as it was written, since cmd does not read Go's quoting of arguments.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return command
}

// endTogether does nothing here: the time limit ends only the process that rein started.
func endTogether(*exec.Cmd) {}
