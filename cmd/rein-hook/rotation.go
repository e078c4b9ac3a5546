package main

import (
	"os"
	"os/exec"
	"slices"
	"time"

	"rein/internal/journal"
	"rein/internal/paths"
)

// startRotation runs `rein rotate` apart from the hook, if a past day is still uncompressed.
// It is called on a day's first record, so a user with no timer gets rotation at most once a day.
func startRotation(dirs paths.Dirs) {
	days, _ := journal.Days(dirs.State) // rotation can wait for a day on which they can be listed
	rein, err := paths.Rein()
	if err != nil || !slices.ContainsFunc(days, func(day string) bool {
		_, err := os.Stat(journal.DayFile(dirs.State, day))
		return err == nil && day < journal.DayOf(time.Now())
	}) {
		return
	}
	rotation := exec.Command(rein, "rotate")
	rotation.Dir, rotation.Env = dirs.State, append(os.Environ(), dirs.Environ()...)
	detach(rotation)
	if rotation.Start() == nil {
		go func() { _ = rotation.Wait() }() // a resident hook must not leave a zombie
	}
}
