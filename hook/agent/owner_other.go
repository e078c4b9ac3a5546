//go:build !unix

package agent

import "io/fs"

// On Windows each user has a temporary folder of their own.
func onlyMine(fs.FileInfo) bool { return true }
