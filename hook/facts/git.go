package facts

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Only git's plumbing is run, and none of it reads a working file: `git status` and `git diff` would start the
// checkout's filters. The errors hold no names, because they are recorded.
var (
	errNoGit  = errors.New("git is not installed")
	errGit    = errors.New("git could not read the repository")
	errGitsNo = errors.New("git does not know that name") // exit status 1
)

// gitProgram finds git, skipping the relative entries of PATH, which may lead into the checkout.
func gitProgram() (string, error) {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(folder) {
			if program, err := exec.LookPath(filepath.Join(folder, "git")); err == nil {
				return program, nil
			}
		}
	}
	return "", errNoGit
}

func (l *look) git(dir string, args ...string) (string, error) {
	program, err := gitProgram()
	if err != nil {
		return "", err
	}
	inert := []string{"--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull}
	command := exec.CommandContext(l.ctx, program, append(inert, args...)...)
	command.Dir, command.WaitDelay = dir, time.Second
	leash(command)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	var out strings.Builder
	command.Stdout = &out
	switch err := command.Run(); {
	case err == nil:
		return out.String(), nil
	case command.ProcessState != nil && command.ProcessState.ExitCode() == 1:
		return "", errGitsNo
	}
	return "", errGit
}

// object returns the id of a revision.
func (l *look) object(dir, revision string) (string, error) {
	if strings.HasPrefix(revision, "-") {
		return "", errGitsNo
	}
	out, err := l.git(dir, "rev-parse", "--quiet", "--verify", revision)
	return strings.TrimSpace(out), err
}

// count runs a git command that prints a number.
func (l *look) count(dir string, args ...string) (int, error) {
	out, err := l.git(dir, args...)
	if err != nil {
		return 0, err
	}
	n, err := strconv.Atoi(strings.TrimSpace(out))
	if err != nil {
		return 0, errGit
	}
	return n, nil
}

// records splits the output of a git command that was given -z.
func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
