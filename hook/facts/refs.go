package facts

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rein/hook/model"
)

var errPush = errors.New("rein cannot tell what the remote has")

// history counts the unpushed commits and the stashes of a git folder, and reports whether there are any.
func (l *look) history(gitDir string) (bool, error) {
	dir, at := filepath.Dir(gitDir), "--git-dir="+gitDir
	commits, err := l.count(dir, at, "rev-list", "--count", "--exclude=refs/stash", "--all", "--not", "--remotes")
	if err != nil {
		return false, err
	}
	stashes, err := l.stashList(dir, at)
	l.stake.Commits += commits
	l.stake.Stashes += len(stashes)
	return commits+len(stashes) > 0, err
}

// stashList returns the stashes' commits, newest first.
func (l *look) stashList(dir string, options ...string) ([]string, error) {
	out, err := l.git(dir, append(options, "rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--")...)
	return strings.Fields(out), err
}

// stashes counts the stash that is named, or with none all of them.
func (l *look) stashes(r *repo) error {
	commits, err := l.stashList(r.root)
	if err != nil {
		return err
	}
	if len(l.At) == 1 {
		if n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(l.At[0], "stash@{"), "}")); err == nil && n >= 0 {
			commits = commits[min(n, len(commits)):min(n+1, len(commits))]
		}
	}
	for _, commit := range commits {
		l.stake.Stashes++
		l.stake.Wide = true
		l.stake.Keep.Refs = append(l.stake.Keep.Refs, model.Ref{Repo: r.root, Name: "refs/stash", Commit: commit})
	}
	return nil
}

// branches counts the commits that only the named branches lead to.
func (l *look) branches(r *repo) error {
	var tips, excluded []string
	for _, name := range l.At {
		if strings.Contains(name, "@{") || strings.ContainsAny(name, "*?[") || name == "-" {
			return errGitsNo
		}
		commit, err := l.object(r.root, "refs/heads/"+name)
		if errors.Is(err, errGitsNo) {
			continue
		} else if err != nil {
			return err
		}
		tips, excluded = append(tips, commit), append(excluded, "--exclude="+name)
		l.stake.Keep.Refs = append(l.stake.Keep.Refs, model.Ref{Repo: r.root, Name: "refs/heads/" + name, Commit: commit})
	}
	if len(tips) == 0 {
		return nil
	}
	return l.unreached(r, tips, excluded)
}

// leftBehind counts the commits that nothing leads to once the current branch is moved to target.
func (l *look) leftBehind(r *repo, target string) error {
	branch, err := l.git(r.root, "symbolic-ref", "--quiet", "HEAD")
	if err != nil && !errors.Is(err, errGitsNo) {
		return err
	}
	return l.unreached(r, []string{"HEAD"}, []string{target, "--exclude=" + strings.TrimPrefix(strings.TrimSpace(branch), "refs/heads/")})
}

func (l *look) unreached(r *repo, tips, others []string) (err error) {
	l.stake.Commits, err = l.count(r.root,
		slices.Concat([]string{"rev-list", "--count"}, tips, []string{"--not"}, others, []string{"--branches", "--tags", "--remotes", "--"})...)
	l.stake.Wide = l.stake.Wide || l.stake.Commits > 0
	return err
}

// push counts the commits that the remote-tracking branches have and the pushed ones lack.
// Its words are the remote and the refspecs.
func (l *look) push(r *repo) error {
	settings, err := l.git(r.root, "config", "--get-regexp", `^(push\.default|remote\..*\.(push|mirror))$`)
	if err != nil && !errors.Is(err, errGitsNo) {
		return err
	}
	if strings.Contains(settings, "remote.") || strings.Contains(settings, "matching") && len(l.At) < 2 {
		return errPush
	}
	if len(l.At) < 2 {
		tracking, err := l.git(r.root, "rev-parse", "--symbolic-full-name", "@{push}")
		if err != nil || len(l.At) == 1 && !strings.HasPrefix(tracking, "refs/remotes/"+l.At[0]+"/") {
			return errPush
		}
		return l.dropped(r, "HEAD", strings.TrimSpace(tracking))
	}
	for _, refspec := range l.At[1:] {
		source, destination, explicit := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		if !explicit && (strings.Contains(settings, "upstream") || strings.Contains(settings, "tracking")) {
			return errPush
		}
		if destination = cmp.Or(destination, source); destination == "HEAD" {
			if destination, err = l.git(r.root, "symbolic-ref", "--quiet", "HEAD"); err != nil {
				return errPush
			}
		}
		tracking := "refs/remotes/" + l.At[0] + "/" + strings.TrimPrefix(strings.TrimSpace(destination), "refs/heads/")
		if err := l.dropped(r, source, tracking); err != nil {
			return err
		}
	}
	return nil
}

func (l *look) dropped(r *repo, source, tracking string) error {
	n, err := l.count(r.root, "rev-list", "--count", tracking, "^"+source, "--")
	if err != nil {
		return errPush
	}
	l.stake.Commits += n
	l.stake.Wide = true
	return nil
}
