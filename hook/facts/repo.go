package facts

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"rein/internal/stamp"
)

const (
	// After this many questions about some paths, or for more paths than this, the whole index is cheaper.
	maxPartialReads = 3
	maxPathspecs    = 100

	gitlink = "160000"
)

// repo is one checkout.
type repo struct {
	root string
	// indexed is when the index was written. A file as new as that may have changed unseen.
	indexed time.Time
	reads   int
	whole   *index
	// recurse is the setting submodule.recurse as git prints it, once it was needed.
	recurse string
}

// index is a part of git's index. Its names are relative to the checkout's root.
type index struct {
	entries map[string]entry
	// staged holds the names at which the index differs from HEAD.
	staged map[string]bool
}

// entry is a tracked file, with what git saw of it on the disk when it last read it.
type entry struct {
	mode, id          string
	modified, changed time.Time
	size              int64
}

// root returns the checkout that a folder is in, or "".
func (s *survey) root(folder string) string {
	root, seen := s.roots[folder]
	if seen {
		return root
	}
	if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
		root = folder
	} else if parent := filepath.Dir(folder); parent != folder && !slices.Contains(s.Layout().Temp, folder) {
		root = s.root(parent)
	}
	s.roots[folder] = root
	return root
}

func (s *survey) repo(root string) *repo {
	if s.repos[root] == nil {
		r := &repo{root: root}
		gitDir := filepath.Join(root, ".git")
		if link, linked := strings.CutPrefix(firstBytes(gitDir), "gitdir: "); linked {
			if gitDir = strings.TrimSpace(link); !filepath.IsAbs(gitDir) {
				gitDir = filepath.Join(root, gitDir)
			}
		}
		if info, err := os.Stat(filepath.Join(gitDir, "index")); err == nil {
			r.indexed = info.ModTime()
		}
		s.repos[root] = r
	}
	return s.repos[root]
}

// firstBytes returns the content of a small regular file, or "".
func firstBytes(name string) string {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
		return ""
	}
	content, _ := os.ReadFile(name) // an unreadable file says nothing
	return string(content)
}

func (r *repo) relative(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, r.root), "/")
}

// indexOf returns the index for at least the given files and trees.
func (l *look) indexOf(r *repo, names []string) (*index, error) {
	if r.whole != nil {
		return r.whole, nil
	}
	r.reads++
	if r.reads > maxPartialReads || len(names) > maxPathspecs || slices.Contains(names, r.root) {
		var err error
		r.whole, err = l.readIndex(r.root, nil)
		return r.whole, err
	}
	var pathspecs []string
	for _, name := range names {
		pathspecs = append(pathspecs, ":(literal)"+r.relative(name))
	}
	return l.readIndex(r.root, pathspecs)
}

func (l *look) readIndex(dir string, pathspecs []string) (*index, error) {
	var staged []string
	compared := make(chan error, 1)
	go func() {
		var err error
		staged, err = l.differences(dir, "HEAD", pathspecs)
		compared <- err
	}()
	out, err := l.git(dir, append([]string{"ls-files", "-z", "--stage", "--debug", "--full-name", "--"}, pathspecs...)...)
	comparing := <-compared
	if err != nil {
		return nil, err
	}
	found := &index{entries: parseEntries(out), staged: map[string]bool{}}
	if comparing != nil {
		if _, err := l.object(dir, "HEAD"); !errors.Is(err, errGitsNo) {
			return nil, comparing
		}
		for name := range found.entries { // there is no commit yet
			found.staged[name] = true
		}
	}
	for _, name := range staged {
		found.staged[name] = true
	}
	return found, nil
}

// differences lists the names at which the index differs from a commit.
func (l *look) differences(dir, commit string, pathspecs []string) ([]string, error) {
	out, err := l.git(dir, append([]string{"diff-index", "--cached", "-z", "--name-only", "--no-renames", commit, "--"}, pathspecs...)...)
	return records(out), err
}

// parseEntries reads "MODE ID STAGE\tNAME\0", each followed by indented lines of detail.
// Git does not promise the form of those. An entry without them is compared by its content.
func parseEntries(out string) map[string]entry {
	entries := map[string]entry{}
	for out != "" {
		var head, line string
		head, out, _ = strings.Cut(out, "\x00")
		head, name, _ := strings.Cut(head, "\t")
		var e entry
		e.mode, head, _ = strings.Cut(head, " ")
		e.id, _, _ = strings.Cut(head, " ")
		for strings.HasPrefix(out, "  ") {
			line, out, _ = strings.Cut(out[2:], "\n")
			switch key, value, _ := strings.Cut(line, ": "); key {
			case "ctime":
				e.changed = parseStamp(value)
			case "mtime":
				e.modified = parseStamp(value)
			case "size":
				value, _, _ = strings.Cut(value, "\t")
				e.size = number(value)
			}
		}
		entries[name] = e
	}
	return entries
}

func parseStamp(text string) time.Time {
	seconds, nanos, _ := strings.Cut(text, ":")
	return time.Unix(number(seconds), number(nanos))
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64) // 0 matches no file
	return n
}

// unchanged reports whether a file has the content of its entry. The flags that tell git not to look are ignored.
func (l *look) unchanged(r *repo, name string, info fs.FileInfo, e entry) bool {
	if info.Size() == e.size && e.size > 0 && info.ModTime().Equal(e.modified) && stamp.ChangedAt(info).Equal(e.changed) && e.modified.Before(r.indexed) {
		return true
	}
	if e.size > 0 && uint32(info.Size()) != uint32(e.size) {
		return false
	}
	sum := sha1.New()
	if len(e.id) == 2*sha256.Size {
		sum = sha256.New()
	}
	_, _ = fmt.Fprintf(sum, "blob %d\x00", info.Size()) // a hash takes every write
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(name) // no target gives another hash
		sum.Write([]byte(target))
	case info.Mode().IsRegular():
		file, err := os.Open(name)
		if err != nil {
			return false
		}
		defer func() { _ = file.Close() }()
		for err == nil && l.ctx.Err() == nil {
			_, err = io.CopyN(sum, file, 1<<20)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)) == e.id
}
