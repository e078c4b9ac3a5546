package paths

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// Spelled returns an absolute path as the disk spells it: clean, with each name that exists in its own letter case and in
// its long form. It follows no link.
func Spelled(name string) string {
	if !filepath.IsAbs(name) {
		return name
	}
	name = filepath.Clean(name)
	volume := filepath.VolumeName(name)
	done, rest := strings.ToUpper(volume)+`\`, strings.TrimPrefix(name[len(volume):], `\`)
	for rest != "" {
		var part string
		part, rest, _ = strings.Cut(rest, `\`)
		done = filepath.Join(done, listedAs(done, part))
	}
	return done
}

// listedAs returns the name under which a folder lists an entry, or else the given one.
func listedAs(folder, base string) string {
	wide, err := syscall.UTF16PtrFromString(filepath.Join(folder, base))
	if err != nil || strings.ContainsAny(base, `*?<>"`) { // these would be taken for wildcards
		return base
	}
	var entry syscall.Win32finddata
	search, err := syscall.FindFirstFile(wide, &entry)
	if err != nil {
		return base
	}
	_ = syscall.FindClose(search) // it was only read
	return syscall.UTF16ToString(entry.FileName[:])
}

// Same reports whether two clean paths are the same name.
func Same(a, b string) bool { return strings.EqualFold(a, b) }

// Rename puts a file in the place of another, even a read-only one. Windows replaces no file that is open, so it waits
// a moment for a reader, such as a virus scanner, to finish.
func Rename(from, to string) (err error) {
	if old, absent := os.Lstat(to); absent == nil && old.Mode().IsRegular() && old.Mode()&0o200 == 0 && os.Chmod(to, 0o666) == nil {
		defer func() {
			if err != nil {
				_ = os.Chmod(to, old.Mode()) // the first error is the one to tell
			}
		}()
	}
	for pause := time.Millisecond; ; pause *= 2 {
		err = os.Rename(from, to)
		if pause > 200*time.Millisecond || !errors.Is(err, windows.ERROR_ACCESS_DENIED) && !errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
			return err
		}
		time.Sleep(pause)
	}
}
