package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"rein/internal/journal"
)

// startRotation runs `rein rotate` apart from the hook, if a past day is still uncompressed.
// It is called on a day's first record, so a user with no timer gets rotation at most once a day.
func startRotation(stateDir string) {
	days, _ := journal.Days(stateDir) // rotation can wait for a day on which they can be listed
	self, err := os.Executable()
	if err != nil || !slices.ContainsFunc(days, func(day string) bool {
		_, err := os.Stat(journal.DayFile(stateDir, day))
		return err == nil && day < journal.DayOf(time.Now())
	}) {
		return
	}
	rotation := exec.Command(filepath.Join(filepath.Dir(self), "rein"), "rotate")
	rotation.Dir = stateDir
	detach(rotation)
	if rotation.Start() == nil {
		go func() { _ = rotation.Wait() }() // a resident hook must not leave a zombie
	}
}
