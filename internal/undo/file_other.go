//go:build !unix

package undo

import (
	"io/fs"
	"os"
	"time"
)

const openPlainly = 0

func identity(fs.FileInfo) (uid, gid int, inode uint64) { return -1, -1, 0 }

func hardLinked(fs.FileInfo) bool { return false }

func setTime(path string, at time.Time) error {
	if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink != 0 {
		return err
	}
	return os.Chtimes(path, at, at)
}
