package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rein/internal/paths"
)

// OnNewDay is called, if it is set, by the one process that makes a day's file.
var OnNewDay func()

// Dir returns the folder of the day files.
func Dir(stateDir string) string { return filepath.Join(stateDir, "decisions") }

// DayFile returns the path of a day's live file. Its archive has ".zst" added.
func DayFile(stateDir, day string) string { return filepath.Join(Dir(stateDir), day+".jsonl") }

// DayOf names the day of a time.
func DayOf(at time.Time) string { return at.UTC().Format(time.DateOnly) }

// Days lists the days that have a live file or an archive, oldest first.
func Days(stateDir string) ([]string, error) {
	files, err := os.ReadDir(Dir(stateDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var days []string
	for _, file := range files {
		day, isLog := strings.CutSuffix(strings.TrimSuffix(file.Name(), ".zst"), ".jsonl")
		if _, err := time.Parse(time.DateOnly, day); isLog && err == nil {
			days = append(days, day)
		}
	}
	return slices.Compact(days), err
}

// openToAppend makes the file if need be, and reports whether it did.
func openToAppend(name string) (file *LiveFile, made bool, err error) {
	const flags = os.O_RDWR | os.O_APPEND
	for range 100 { // another writer or rotation may come between the two attempts
		if file, err = OpenDay(name, flags, false); !errors.Is(err, fs.ErrNotExist) {
			return file, false, err
		}
		if err = os.MkdirAll(filepath.Dir(name), paths.FolderMode); err != nil {
			return nil, false, err
		}
		if file, err = OpenDay(name, flags|os.O_CREATE|os.O_EXCL, false); !errors.Is(err, fs.ErrExist) {
			return file, err == nil, err
		}
	}
	return nil, false, err
}
