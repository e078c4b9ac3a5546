package main

import (
	"os"
	"slices"
	"time"

	"rein/internal/detach"
	"rein/internal/journal"
	"rein/internal/paths"
)

// startRotation runs `rein rotate` apart from the hook, if a past day is still uncompressed.
// It is called on a day's first record, so a user with no timer gets rotation at most once a day.
func startRotation(dirs paths.Dirs) {
	days, _ := journal.Days(dirs.State) // rotation can wait for a day on which they can be listed
	if slices.ContainsFunc(days, func(day string) bool {
		_, err := os.Stat(journal.DayFile(dirs.State, day))
		return err == nil && day < journal.DayOf(time.Now())
	}) {
		_ = detach.Rein(dirs, nil, "rotate") // it is tried again tomorrow
	}
}
