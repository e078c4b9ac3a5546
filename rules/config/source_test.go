//go:build unix

package config_test

import (
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"rein/rules/config"
)

func TestTrustedDirs(t *testing.T) {
	s := newSite(t)
	home := s.dirs.Home
	s.must(os.Mkdir(home+"/real", 0o700))
	s.must(os.Mkdir(home+"/.ssh", 0o700))
	s.must(os.Symlink("real", home+"/link"))
	s.must(os.Symlink(".ssh", home+"/innocent"))
	c := s.user(`trustedDirs:
  - ~/link/
  - ${HOME}/link/not/yet
  - $HOME/real
  - relative/dir
  - $HOMEWORK/x
  - ~
  - ~/real/..
  - /
  - /etc/nginx
  - ~/.aws/sso
  - ~/innocent
  - ~/.local/state/rein
`)
	s.wantProblems(c, false, `:5: warning: "relative/dir" is not trusted: write an absolute path`, ":6: warning", ":7: warning",
		":8: warning", ":9: warning", ":10: warning", ":11: warning", ":12: warning", ":13: warning")
	if want := []string{home + "/real", home + "/real/not/yet"}; !slices.Equal(c.Policy.TrustedDirs, want) {
		t.Errorf("got %q, want %q", c.Policy.TrustedDirs, want)
	}
}

func TestProjectFileThatIsNoFile(t *testing.T) {
	for name, c := range map[string]struct {
		create func(path string) error
		want   string
	}{
		"FIFO":     {func(path string) error { return syscall.Mkfifo(path, 0o600) }, "not a regular file"},
		"folder":   {func(path string) error { return os.Mkdir(path, 0o700) }, "not a regular file"},
		"device":   {func(path string) error { return os.Symlink(os.DevNull, path) }, "leads out of the workspace"},
		"outside":  {func(path string) error { return os.Symlink("../.config/rein/config.yaml", path) }, "leads out of the workspace"},
		"dangling": {func(path string) error { return os.Symlink("nowhere", path) }, "a file that does not exist"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.must(c.create(s.projectFile()))
			loaded := s.user("deny: [mine]")
			if s.wantProblems(loaded, true, c.want); len(loaded.Policy.Deny) != 1 {
				t.Error("the user's deny is lost")
			}
		})
	}
}

func TestUserFileMayBeALink(t *testing.T) {
	s := newSite(t)
	s.must(os.Symlink(s.dirs.Home+"/dotfile", s.dirs.Config))
	s.wantProblems(config.Load(s.dirs, ""), true, "a file that does not exist")
	c := s.user("deny: [mine]")
	if s.wantProblems(c, false); len(c.Policy.Deny) != 1 {
		t.Errorf("got %+v", c.Policy)
	}
}

func TestReadNoticesEdits(t *testing.T) {
	s := newSite(t)
	source := config.User(s.dirs)
	var file *config.File
	edit := func(pattern string, at time.Time) {
		t.Helper()
		s.must(os.WriteFile(s.dirs.Config, []byte("deny: "+pattern), 0o600))
		s.must(os.Chtimes(s.dirs.Config, at, at))
		file = source.Read(file)
		if got := sources(config.Combine(file, nil).Policy.Deny); !slices.Equal(got, []string{pattern}) {
			t.Fatalf("after writing %s: %q", pattern, got)
		}
	}
	old := time.Now().Add(-time.Hour)
	edit("a", old)
	if source.Read(file) != file {
		t.Error("an unchanged file was read again")
	}
	edit("bb", old)
	edit("cc", old.Add(time.Second))
	// Two edits of one size within one tick of the clock, which here runs ahead, as a file server's may.
	recent := time.Now().Add(time.Hour)
	edit("dd", recent)
	edit("ee", recent)
	s.must(os.Remove(s.dirs.Config))
	if source.Read(file) != nil {
		t.Error("a deleted file is still in force")
	}
}
