// Package git runs git in a checkout that is not trusted. No hook, fsmonitor or fetch is started, no optional lock is
// taken, and the GIT_* variables are ignored. Callers keep to plumbing that reads no working file: `git status` and
// `git diff` would start the checkout's filters.
package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The errors hold no names, because they are recorded.
var (
	ErrNotInstalled = errors.New("git is not installed")
	ErrFailed       = errors.New("git could not read the repository")
	// ErrUnknown is exit status 1.
	ErrUnknown = errors.New("git does not know that name")
)

// program finds git, skipping the relative entries of PATH, which may lead into the checkout.
func program() (string, error) {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(folder) {
			if found, err := exec.LookPath(filepath.Join(folder, "git")); err == nil {
				return found, nil
			}
		}
	}
	return "", ErrNotInstalled
}

// Command returns git, ready to run in a folder. If there is no git, starting it gives ErrNotInstalled.
func Command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	found, err := program()
	inert := []string{"--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}
	command := exec.CommandContext(ctx, found, append(inert, args...)...)
	command.Dir, command.WaitDelay, command.Err = dir, time.Second, err
	leash(command)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	return command
}

// Output runs git in a folder and returns what it prints.
func Output(ctx context.Context, dir string, args ...string) (string, error) {
	return Run(Command(ctx, dir, args...))
}

// Run runs a Command and returns what it prints.
func Run(command *exec.Cmd) (string, error) {
	if command.Err != nil {
		return "", command.Err
	}
	var out strings.Builder
	command.Stdout = &out
	switch err := command.Run(); {
	case err == nil:
		return out.String(), nil
	case command.ProcessState != nil && command.ProcessState.ExitCode() == 1:
		return "", ErrUnknown
	}
	return "", ErrFailed
}

// Records splits the output of a command that was given -z.
func Records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
