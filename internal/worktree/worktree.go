// Package worktree tells what a folder holds that git does not. It only reads: it writes nothing into a repository, and
// starts none of its hooks or filters.
package worktree

import (
	"context"
	"errors"
	"io/fs"
)

// Limits bounds a Scan.
type Limits struct {
	// Files is the most that Status.Files may hold. A folder with no tracked file that would pass it is skipped whole.
	Files int
	// Shallow has only the entries directly in the root listed, and git not asked.
	Shallow bool
}

// Status is how a folder differs from its last commit. Its paths are absolute.
type Status struct {
	// Head is the id of that commit. It is empty if the folder is not the top of a checkout, or has no commit yet.
	Head string
	// Files lists each file and symlink that checking Head out would not give back byte for byte and with its mode:
	// edited, staged, untracked and ignored ones. It also lists each folder that holds no file of Head's, or has an unusual
	// mode. Caches, build output, sockets, FIFOs, devices and .git are left out. It is sorted by path.
	Files []File
	// Deleted lists the files of Head that are not on the disk.
	Deleted []string
	// Nested lists the checkouts inside this one, submodules too. Nothing in them is in Files.
	Nested []string
	// Skipped lists the folders that were too large to list, or could not be read.
	Skipped []string
}

// File is a path with what lstat said of it.
type File struct {
	Path string
	Info fs.FileInfo
}

// ErrTooLarge is the error of a Scan whose files pass the limit even with folders skipped.
var ErrTooLarge = errors.New("it has too many files that are not committed")

// Scan compares a folder, with its symlinks resolved, with its last commit.
func Scan(ctx context.Context, root string, limits Limits) (*Status, error) {
	return nil, errors.New("TODO")
}

// Blob is a file's content in a repository.
type Blob struct {
	// Repo is the top of the checkout, and ID the blob's id.
	Repo, ID string
}

// Committed returns the blob of each of some files that the last commit of its checkout holds as it is on the disk.
// It leaves out a file of which it cannot tell.
func Committed(ctx context.Context, files []File) map[string]Blob { return nil }

// Disposable reports whether a folder is a cache, or build output that git ignores.
func Disposable(ctx context.Context, folder string) bool { return false }
