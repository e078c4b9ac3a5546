package undo

import (
	"fmt"
	"strings"
)

const stashRef = "refs/stash"

// String names the branch or stash.
func (r Ref) String() string {
	if r.Name == stashRef {
		return fmt.Sprintf("stash %.10s", r.Commit)
	}
	return fmt.Sprintf("branch %s at %.10s", strings.TrimPrefix(string(r.Name), "refs/heads/"), r.Commit)
}

// put never moves a branch. If the name is in use, the commit gets another.
func (r Ref) put(id string) (string, error) {
	subject, err := r.git("show", "--no-patch", "--no-show-signature", "--format=%s", "--end-of-options", r.Commit)
	if err != nil {
		return "", err
	}
	if r.Name == stashRef {
		if !r.gone() {
			return r.String() + " is still there", nil
		}
		_, err := r.git("update-ref", "--create-reflog", "-m", subject, "--", stashRef, r.Commit)
		return r.String() + " is back", err
	}
	for _, name := range []Text{r.Name, r.Name + "-undo-" + Text(id)} {
		named := Ref{r.Repo, name, r.Commit}
		if now, _ := r.git("rev-parse", "--verify", "--quiet", "--end-of-options", string(name)); now == r.Commit {
			return named.String() + " is still there", nil
		}
		if _, err = r.git("update-ref", "--no-deref", "-m", "rein undo", "--", string(name), r.Commit, ""); err == nil {
			return named.String() + " is back", nil
		}
	}
	return "", err
}

func (r Ref) git(args ...string) (string, error) {
	out, err := gitOutput(string(r.Repo), args...)
	return strings.TrimSpace(out), err
}

// gone reports whether the line really dropped the stash, or dropped or moved the branch.
func (r Ref) gone() bool {
	if r.Name == stashRef {
		listed, _ := r.git("rev-list", "--walk-reflogs", stashRef, "--") // with no stash at all, there is no list
		return !strings.Contains(listed, r.Commit)
	}
	now, _ := r.git("rev-parse", "--verify", "--quiet", "--end-of-options", string(r.Name)) // a missing branch gives nothing
	return now != r.Commit
}
