//go:build !unix

package journal

import "os"

// hold has nothing to do where a file that is open cannot be removed.
func hold(*os.File, bool) (bool, error) { return true, nil }
