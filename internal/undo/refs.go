package undo

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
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

// putRefs goes backwards, since stashes are listed newest first.
func (e *Entry) putRefs(report *Report) (err error) {
	for _, ref := range slices.Backward(e.Refs) {
		if outcome, failed := ref.put(e.ID); failed != nil {
			err = errors.Join(err, fmt.Errorf("restoring %s in %s: %w", ref, ref.Repo, failed))
		} else {
			report.Refs = append(report.Refs, outcome)
		}
	}
	return err
}

// put never moves a branch. If the name is in use, the commit gets another.
func (r Ref) put(id string) (string, error) {
	subject, err := r.git("show", "--no-patch", "--no-show-signature", "--format=%s", "--end-of-options", r.Commit)
	if err != nil {
		return "", err
	}
	if r.Name == stashRef {
		// With no stash at all, there is no list.
		if listed, _ := r.git("rev-list", "--walk-reflogs", stashRef, "--"); strings.Contains(listed, r.Commit) {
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

// git runs in the ref's repository, whichever one the environment names, and runs none of its hooks.
func (r Ref) git(args ...string) (string, error) {
	own := []string{"-C", string(r.Repo), "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false"}
	cmd := exec.Command("git", append(own, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(each string) bool {
		name, _, _ := strings.Cut(each, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_COMMON_DIR"
	})
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git: %s", strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(out)), err
}
