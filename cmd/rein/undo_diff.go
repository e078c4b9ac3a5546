package main

import (
	"fmt"
	"io/fs"
	"strings"
	"time"

	"rein/internal/diff"
	"rein/internal/plain"
	"rein/internal/redact"
	"rein/internal/undo"
)

func diffCopy(store *undo.Store, entry *undo.Entry) error {
	changes := 0
	err := store.Changes(entry, func(change undo.Change) {
		changes++
		fmt.Printf("--- %s\t%s\n+++ %[1]s\t%[3]s\n", plain.Line(change.Path), describeVersion("now", change.Now), describeVersion("kept", change.Kept))
		fmt.Print(diffVersions(change.Now, change.Kept))
	})
	for _, ref := range entry.Refs {
		fmt.Println(plain.Line(fmt.Sprintf("Kept the %s, of %s.", ref, ref.Repo)))
	}
	if err == nil && changes == 0 && len(entry.Paths) > 0 {
		fmt.Println("The files are already as they were kept.")
	}
	return err
}

func describeVersion(label string, v *undo.Version) string {
	if v == nil {
		return label + ": absent"
	}
	text := fmt.Sprintf("%s: %s %s", label, v.Mode, v.Time.Format(time.DateTime))
	switch {
	case v.Mode.IsRegular():
		text += ", " + counted(int(v.Size), "byte")
	case v.Mode&fs.ModeSymlink != 0:
		text += ", a link to " + plain.Line(v.Content)
	}
	return text
}

// diffVersions hides the secrets that it knows, since an agent may ask for a diff.
func diffVersions(now, kept *undo.Version) string {
	var texts [2]string
	for i, v := range []*undo.Version{now, kept} {
		switch {
		case v == nil || !v.Mode.IsRegular():
		case v.Large:
			return "A file of over 1 MiB; its content is not shown.\n"
		case strings.Contains(v.Content, "\x00"):
			return "A binary file; its content is not shown.\n"
		default:
			texts[i] = redact.Text(v.Content)
		}
	}
	return diff.Hunks(texts[0], texts[1])
}
