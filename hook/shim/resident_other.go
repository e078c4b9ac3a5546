//go:build !unix

package shim

import (
	"errors"

	"rein/internal/paths"
)

// Reside needs FIFOs. Without them a shim keeps a hook that runs Serve on a pair of pipes.
func Reside(int, string, paths.Dirs) error {
	return errors.New("this system has no FIFOs; use `rein-hook judge`")
}
