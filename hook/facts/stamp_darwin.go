package facts

import (
	"io/fs"
	"syscall"
	"time"
)

func changedAt(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctimespec.Unix())
	}
	return time.Time{}
}

func bornAt(name string) time.Time {
	var stat syscall.Stat_t
	if syscall.Lstat(name, &stat) != nil {
		return time.Time{}
	}
	return time.Unix(stat.Birthtimespec.Unix())
}
