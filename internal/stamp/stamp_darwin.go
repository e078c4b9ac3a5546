package stamp

import (
	"io/fs"
	"syscall"
	"time"
)

// ChangedAt is when a file's inode last changed, or zero if the system does not say.
func ChangedAt(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctimespec.Unix())
	}
	return time.Time{}
}

// BornAt is when a file was made, or zero if the system does not say.
func BornAt(name string) time.Time {
	var stat syscall.Stat_t
	if syscall.Lstat(name, &stat) != nil {
		return time.Time{}
	}
	return time.Unix(stat.Birthtimespec.Unix())
}
