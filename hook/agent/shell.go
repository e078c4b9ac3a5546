package agent

import (
	"os"
	"os/exec"
	"path"
	"runtime"
	"strings"

	"rein/hook/model"
	"rein/internal/dialect"
)

// No host's event names the shell that will run a command. The hook has the host's environment, so it makes the same choice.

// systemShell is the language of a tool that runs bash, or PowerShell on Windows.
func systemShell() model.Shell {
	if runtime.GOOS == "windows" {
		return model.Pwsh
	}
	return model.Bash
}

// loginShell is the language of a tool that runs the user's shell if it knows that one, and else the system's default.
func loginShell() model.Shell {
	switch shell := dialect.OfProgram(os.Getenv("SHELL")); {
	case runtime.GOOS == "windows":
	case shell.Lines:
		return shell.Shell
	case runtime.GOOS == "darwin":
		return model.Zsh
	}
	return systemShell()
}

// claudeShell is the language of Claude Code's Bash tool, which runs bash or zsh and no other shell.
func claudeShell() model.Shell {
	for _, name := range [...]string{"CLAUDE_CODE_SHELL", "SHELL"} {
		program := os.Getenv(name)
		if shell := dialect.OfProgram(program).Shell; shell != "" && strings.Contains(path.Base(program), string(shell)) && dialect.Of(shell).Bourne {
			return shell
		}
	}
	if _, err := exec.LookPath("zsh"); err == nil && runtime.GOOS != "windows" {
		return model.Zsh
	}
	return model.Bash
}
