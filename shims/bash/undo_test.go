//go:build linux

package bash_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestUndoBringsBackADeletedFile(t *testing.T) {
	eachBash(t, func(t *testing.T, s *shell) {
		check(t, os.Remove(filepath.Join(s.home, ".config/rein/config.yaml")))
		s.start(load)
		s.run("cd victim")
		if shown := s.run("rm file"); strings.Contains(shown, "rein") || s.exists("victim/file") {
			t.Fatalf("the delete was not silent, or did not run:\n%s", shown)
		}
		s.contains(s.run("rein undo --diff"), "now: absent", "+precious")
		s.contains(s.run("rein undo --yes"), "before: rm file", "Restored 1 file")
		s.contains(s.read("victim/file"), "precious")
		s.contains(s.run("rein undo"), "nothing to undo")
		s.contains(s.run("rein undo list"), "restored", "victim/file")

		check(t, os.RemoveAll(filepath.Join(s.home, ".local/state/rein/undo")))
		s.write(".local/state/rein/undo", "in the way")
		s.contains(s.run("rm file"), "no copy was kept")
		s.run("mkdir made; echo work >made/file")
		s.contains(s.answer("rm -r made\r", "n"), "undo.failed", "not a directory")
		s.contains(s.read("victim/made/file"), "work")
		s.Type("rm -r made\r")
		s.Expect(question)
		s.Type("y\r")
		s.contains(s.prompt(), "no copy was kept")
	})
}
