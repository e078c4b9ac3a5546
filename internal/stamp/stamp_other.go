//go:build !linux && !darwin

package stamp

import (
	"io/fs"
	"time"
)

// Without these times, files are compared by content and no folder is known to be new.

// ChangedAt is when a file's inode last changed, or zero if the system does not say.
func ChangedAt(fs.FileInfo) time.Time { return time.Time{} }

// BornAt is when a file was made, or zero if the system does not say.
func BornAt(string) time.Time { return time.Time{} }
