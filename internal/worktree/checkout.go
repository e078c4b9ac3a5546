package worktree

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"rein/internal/git"
)

// Checkout is a working tree with its index.
type Checkout struct {
	Root string
	// Head is the id of the last commit, or "" if there is none yet.
	Head string
	// Entries is sorted by name.
	Entries []Entry

	// indexed is when the index was written. A file as new as that may have changed unseen.
	indexed moment
	// umask is that of the git which wrote the index.
	umask fs.FileMode
	// staged waits for the names at which the index differs from Head. A name is true if Head has it.
	staged   func() (map[string]bool, error)
	settings func() (settings, error)
}

// Open reads the index of the checkout whose top is root. Git goes on comparing that with Head, and Compare waits for it.
func Open(ctx context.Context, root string) (*Checkout, error) {
	gitDir := gitDirOf(root)
	head, err := readHead(ctx, root, gitDir)
	if err != nil {
		return nil, err
	}
	c := &Checkout{Root: root, Head: head, umask: umask}
	c.staged = inBackground(func() (map[string]bool, error) { return readStaged(ctx, root, head) })
	c.settings = inBackground(func() (settings, error) { return readSettings(ctx, root) })
	index, read := filepath.Join(gitDir, "index"), false
	if info, err := os.Stat(index); err == nil && info.Mode().IsRegular() {
		c.indexed, c.umask = statOf(info).modified, umaskOf(info.Mode())
		if head != "" {
			c.Entries, read = readIndex(index, info.Size(), len(head)/2)
		}
	}
	if !read {
		c.Entries, err = listIndex(ctx, root)
	}
	return c, err
}

// Err waits for git, and returns its error.
func (c *Checkout) Err() error {
	_, err := c.settings()
	if _, failed := c.staged(); failed != nil {
		return failed
	}
	return err
}

// inBackground starts some work and returns a function that waits for its result.
func inBackground[T any](work func() (T, error)) func() (T, error) {
	result := sync.OnceValues(work)
	go func() { _, _ = result() }()
	return result
}

// umaskOf returns the umask that gives a new file this mode.
func umaskOf(file fs.FileMode) fs.FileMode { return 0o777 &^ (file | file&0o444>>2) }

// smallFile returns the content of a small regular file without the space around it, or "".
func smallFile(name string) string {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
		return ""
	}
	content, _ := os.ReadFile(name) // an unreadable file says nothing
	return strings.TrimSpace(string(content))
}

func resolveIn(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

// gitDirOf follows the .git file of a linked worktree or a submodule.
func gitDirOf(root string) string {
	gitDir := filepath.Join(root, ".git")
	if link, linked := strings.CutPrefix(smallFile(gitDir), "gitdir: "); linked {
		return resolveIn(root, link)
	}
	return gitDir
}

// IndexSize returns the size in bytes of a checkout's index, which takes about 100 for a file.
func IndexSize(root string) int64 {
	gitDir := gitDirOf(root)
	files, _ := os.ReadDir(gitDir) // with no folder there is no index
	var size int64
	for _, file := range files {
		if file.Name() == "index" || strings.HasPrefix(file.Name(), "sharedindex.") {
			if info, err := file.Info(); err == nil {
				size = max(size, info.Size())
			}
		}
	}
	return size
}

// readHead asks git only if HEAD is neither detached nor a branch with a file of its own.
func readHead(ctx context.Context, root, gitDir string) (string, error) {
	if _, err := os.Lstat(filepath.Join(gitDir, "HEAD")); err != nil { // git would go on to the checkout above
		return "", git.ErrFailed
	}
	head := smallFile(filepath.Join(gitDir, "HEAD"))
	if branch, ok := strings.CutPrefix(head, "ref: "); ok {
		head = smallFile(filepath.Join(resolveIn(gitDir, smallFile(filepath.Join(gitDir, "commondir"))), branch))
	}
	if (len(head) == 40 || len(head) == 64) && strings.Trim(head, "0123456789abcdef") == "" {
		return head, nil
	}
	head, err := git.Output(ctx, root, "rev-parse", "--quiet", "--verify", "HEAD")
	if errors.Is(err, git.ErrUnknown) {
		return "", nil
	}
	return strings.TrimSpace(head), err
}

func readStaged(ctx context.Context, root, head string) (map[string]bool, error) {
	if head == "" {
		return nil, nil
	}
	out, err := git.Output(ctx, root, "diff-index", "--cached", "-z", "--raw", "--no-renames", head, "--")
	staged := map[string]bool{}
	for records := git.Records(out); len(records) >= 2; records = records[2:] {
		staged[records[1]] = !strings.HasPrefix(records[0], ":000000")
	}
	return staged, err
}

// Staged reports whether an entry differs from Head, or is in conflict. Call Compare first.
func (c *Checkout) Staged(e *Entry) bool {
	staged, _ := c.staged() // Compare has reported the error
	_, differs := staged[e.Name]
	return differs || c.Head == ""
}

// inHead reports whether Head has a file of an entry's name.
func (c *Checkout) inHead(e *Entry) bool {
	staged, _ := c.staged() // Compare has reported the error
	return staged[e.Name] || !c.Staged(e)
}

// StagedNames lists, in order, the names at which the index differs from Head. Call Compare first.
func (c *Checkout) StagedNames() []string {
	staged, _ := c.staged() // Compare has reported the error
	return slices.Sorted(maps.Keys(staged))
}

// Path returns the absolute path of a name in the index.
func (c *Checkout) Path(name string) string { return filepath.Join(c.Root, name) }

func relative(root, path string) string {
	return strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, root)), "/")
}

// Find returns the entry at an absolute path, or nil.
func (c *Checkout) Find(path string) *Entry {
	if i, found := search(c.Entries, 0, relative(c.Root, path)); found {
		return &c.Entries[i]
	}
	return nil
}

// search finds a name among entries, leaving out the first bytes of theirs, which they share.
func search(entries []Entry, shared int, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name[shared:], name) })
}

// All returns each entry.
func (c *Checkout) All() []*Entry {
	entries := make([]*Entry, len(c.Entries))
	for i := range entries {
		entries[i] = &c.Entries[i]
	}
	return entries
}
