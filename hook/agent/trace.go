package agent

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"rein/internal/paths"
)

// LastCall is when a host last ran the hook.
type LastCall struct {
	At time.Time
	// Unrecorded says that the hook could not write the journal then.
	Unrecorded bool
}

// LastCalls returns the latest call of each host that has made one.
func LastCalls(dirs paths.Dirs) map[string]LastCall {
	calls := map[string]LastCall{}
	read := func(folder string, unrecorded bool) {
		entries, _ := os.ReadDir(folder) // without the folder, no host has called
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && !info.ModTime().Before(calls[entry.Name()].At) {
				calls[entry.Name()] = LastCall{At: info.ModTime(), Unrecorded: unrecorded}
			}
		}
	}
	if dirs.State != "" {
		read(filepath.Join(dirs.State, "hosts"), false)
	}
	if spare := spareFolder(dirs); private(spare) {
		read(filepath.Join(spare, "hosts"), true)
	}
	return calls
}

// trace notes that a host has called, as the time of an empty file.
func trace(dirs paths.Dirs, host string, recorded bool) {
	folder := dirs.State
	if !recorded {
		folder = makeSpareFolder(dirs)
	}
	if folder == "" {
		return
	}
	name, now := filepath.Join(folder, "hosts", host), time.Now()
	if os.Chtimes(name, now, now) != nil && os.MkdirAll(filepath.Dir(name), paths.FolderMode) == nil {
		_ = os.WriteFile(name, nil, paths.FileMode) // at worst, `rein doctor` knows of no call
	}
}

// spareFolder stands in for a state folder that cannot be written, as in DSH's sandbox. An agent can write
// there too, so it never holds anything that lets a call through.
func spareFolder(dirs paths.Dirs) string {
	return filepath.Join(os.TempDir(), "rein-"+strconv.Itoa(os.Getuid())+"-"+digest(dirs.State)[:8])
}

// makeSpareFolder returns "" if the folder cannot be had.
func makeSpareFolder(dirs paths.Dirs) string {
	folder := spareFolder(dirs)
	if _ = os.Mkdir(folder, paths.FolderMode); !private(folder) { // it may be there already
		return ""
	}
	return folder
}

// private reports whether a name in a shared place is a real folder of this user's alone.
func private(folder string) bool {
	info, err := os.Lstat(folder)
	return err == nil && info.Mode().Type() == fs.ModeDir && onlyMine(info)
}
