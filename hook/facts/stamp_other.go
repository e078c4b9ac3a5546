//go:build !linux && !darwin

package facts

import (
	"io/fs"
	"time"
)

// Without these times, files are compared by content and no folder is known to be new.

func changedAt(fs.FileInfo) time.Time { return time.Time{} }

func bornAt(string) time.Time { return time.Time{} }
