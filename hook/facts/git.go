package facts

import (
	"strconv"
	"strings"

	"rein/internal/git"
)

var (
	errGit    = git.ErrFailed
	errGitsNo = git.ErrUnknown
)

func (l *look) git(dir string, args ...string) (string, error) {
	return git.Output(l.ctx, dir, args...)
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
	return git.Records(out)
}
