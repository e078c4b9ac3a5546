//go:build !windows

package paths

import "os"

// Spelled returns a path as the disk spells it, which differs only on Windows.
func Spelled(name string) string { return name }

// Same reports whether two clean paths are the same name.
func Same(a, b string) bool { return a == b }

// Rename puts a file in the place of another.
func Rename(from, to string) error { return os.Rename(from, to) }
