//go:build linux

package undo

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"rein/hook/model"
	"rein/internal/testbin"
)

// site is a store, and a folder to lose things from.
type site struct {
	testing.TB
	*Store
	state, work string
}

func newSite(t testing.TB) site {
	root, err := filepath.EvalSymlinks(t.TempDir())
	s := site{TB: t, state: filepath.Join(root, "state"), work: filepath.Join(root, "work")}
	s.must(err)
	s.Store, err = Open(s.state)
	s.must(err)
	s.must(os.Mkdir(s.work, 0o755))
	t.Cleanup(func() { s.remove("") })
	return s
}

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) at(name string) string { return filepath.Join(s.work, name) }

func (s site) put(name, text string) {
	s.must(os.MkdirAll(filepath.Dir(s.at(name)), 0o755))
	s.must(os.WriteFile(s.at(name), []byte(text), 0o644))
}

func (s site) holds(name, want string) {
	s.Helper()
	if got, err := os.ReadFile(s.at(name)); err != nil || string(got) != want {
		s.Fatalf("%s holds %.40q (%v), want %.40q", name, got, err, want)
	}
}

func (s site) remove(name string) {
	s.must(filepath.WalkDir(s.at(name), func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			return os.Chmod(path, 0o700)
		}
		return nil
	}))
	s.must(os.RemoveAll(s.at(name)))
}

func (s site) loss(names ...string) Loss {
	loss := Loss{Command: "rm " + strings.Join(names, " "), Workspace: s.work}
	loss.Needed = true
	for _, name := range names {
		loss.Paths = append(loss.Paths, s.at(name))
	}
	return loss
}

func (s site) kept(loss Loss) *Entry {
	s.Helper()
	id, err := s.Keep(s.Context(), loss)
	s.must(err)
	return s.entry(id)
}

func (s site) entry(id string) *Entry {
	s.Helper()
	entry, err := s.Find(id)
	s.must(err)
	return entry
}

func (s site) restored(e *Entry) Report {
	s.Helper()
	report, err := s.Restore(e)
	s.must(err)
	return report
}

func (s site) fails(err error, want string) {
	s.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		s.Fatalf("got the error %v, want %q", err, want)
	}
}

func (s site) snapshot(name string) map[string]string {
	tree := map[string]string{}
	s.must(filepath.Walk(s.at(name), func(path string, info fs.FileInfo, err error) error {
		s.must(err)
		var content []byte
		if info.Mode().IsRegular() {
			content, err = os.ReadFile(path)
		}
		target, _ := os.Readlink(path)
		tree[path] = fmt.Sprintf("%s %d %q %x", info.Mode(), info.ModTime().UnixNano(), target, sha256.Sum256(content))
		return err
	}))
	return tree
}

func (s site) is(name string, want map[string]string) {
	s.Helper()
	if got := s.snapshot(name); !maps.Equal(got, want) {
		s.Fatalf("the tree is\n%q\nwant\n%q", got, want)
	}
}

func (s site) grow(r *rand.Rand, dir string, depth int) {
	s.must(os.Mkdir(dir, 0o700))
	names := []string{"a", "-rf", "two words", "new\nline", "\xff\xfe", "é", `q"\`, ".dot", "*", strings.Repeat("n", 255)}
	for _, i := range r.Perm(len(names))[:r.IntN(6)] {
		path := filepath.Join(dir, names[i])
		switch kind := r.IntN(5); {
		case kind < 2 && depth > 0:
			s.grow(r, path, depth-1)
		case kind == 2:
			s.must(os.Symlink([]string{"..", "nowhere\xff", "a", path}[r.IntN(4)], path))
		default:
			s.must(os.WriteFile(path, []byte(strings.Repeat(fmt.Sprint(r.Int(), "\x00"), r.IntN(3)*r.IntN(4000))), 0o600))
			s.must(os.Chmod(path, []fs.FileMode{0o400, 0o666, 0o755, 0o755 | fs.ModeSetuid}[r.IntN(4)]))
		}
		s.must(setTime(path, time.Unix(r.Int64N(2e9), r.Int64N(1e9))))
	}
	s.must(os.Chmod(dir, []fs.FileMode{0o555, 0o700, 0o777 | fs.ModeSticky}[r.IntN(3)]))
}

func TestDeleteThenUndoGivesBackTheSameTree(t *testing.T) {
	s := newSite(t)
	for seed := range uint64(100) {
		name := fmt.Sprint("seed", seed)
		s.grow(rand.New(rand.NewPCG(seed, 0)), s.at(name), 3)
		want := s.snapshot(name)
		entry := s.kept(s.loss(name))
		s.remove(name)
		s.restored(entry)
		s.is(name, want)
		if again := s.restored(entry); again.Files+again.Folders > 0 || again.Displaced != "" {
			t.Fatalf("%s: a second restore did %+v", name, again)
		}
	}
	for path, facts := range s.snapshot("../state") {
		if !strings.HasPrefix(facts, "drwx------") && !strings.HasPrefix(facts, "-rw-------") {
			t.Errorf("%s is %s", path, facts)
		}
	}
}

func TestNewerWorkIsKeptAndAddedFilesStay(t *testing.T) {
	s := newSite(t)
	s.put("d/edited", "old")
	s.put("d/file", "old")
	s.put("d/sub/x", "old")
	s.put("outside/x", "theirs")
	s.must(syscall.Mkfifo(s.at("d/fifo"), 0o600))
	entry := s.kept(s.loss("d", "absent"))
	s.put("d/edited", "new") // in place, which would spoil a hard link
	s.put("d/added", "added")
	s.remove("d/file")
	s.put("d/file/inner", "inner")
	s.remove("d/sub")
	s.must(os.Symlink("../outside", s.at("d/sub")))

	report := s.restored(entry)
	for name, want := range map[string]string{"d/edited": "old", "d/file": "old", "d/sub/x": "old", "d/added": "added", "outside/x": "theirs"} {
		s.holds(name, want)
	}
	if last, err := s.Last(s.work); last != nil || err != nil {
		t.Errorf("left to undo: %+v, %v", last, err)
	}
	s.restored(s.entry(report.Displaced))
	s.holds("d/edited", "new")
	s.holds("d/file/inner", "inner")
	s.holds("d/sub/x", "theirs")
}

func TestRestoreRefuses(t *testing.T) {
	s := newSite(t)
	s.put("d/x", "old")
	entry := s.kept(s.loss("d/x"))
	s.put("d/x", "new")
	s.capacity = entryCost * 2
	_, err := s.Restore(entry)
	s.fails(err, "store is full")

	s.must(os.Rename(s.at("d"), s.at("moved")))
	s.must(os.Symlink("moved", s.at("d")))
	_, err = s.Restore(entry)
	s.fails(err, "is now a link")

	s.remove("d")
	s.must(os.Truncate(s.path(entry.slot, dataFile), 1))
	_, err = s.Restore(entry)
	s.fails(err, "damaged")
	s.holds("moved/x", "new")
}

func TestFullStoreKeepsLiveCopiesUntilTheyExpire(t *testing.T) {
	s := newSite(t)
	s.capacity = 200 << 10
	for _, name := range []string{"a", "b", "c"} {
		s.put(name, strings.Repeat(name, 80<<10))
	}
	first := s.kept(s.loss("a"))
	optional := s.loss("b")
	optional.Needed = false
	_, err := s.Keep(t.Context(), optional)
	s.fails(err, "store is full")
	s.kept(s.loss("b"))
	_, err = s.Keep(t.Context(), s.loss("c"))
	s.fails(err, "store is full")
	s.entry(first.ID)

	s.now = func() time.Time { return time.Now().Add(lifetime + time.Minute) }
	s.kept(s.loss("c"))
	if slots, _ := s.slots(); len(slots) != 1 {
		t.Errorf("the store holds %v", slots)
	}
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	_, err = s.Keep(late, s.loss("a"))
	s.fails(err, "takes too long")
}

func TestWritersAtOnceNeverOverfill(t *testing.T) {
	s := newSite(t)
	s.capacity = 10*entryCost + entryCost/2
	var writers sync.WaitGroup
	for i := range 30 {
		s.put(fmt.Sprint(i), "x")
		writers.Go(func() { _, _ = s.Keep(t.Context(), s.loss(fmt.Sprint(i))) })
	}
	writers.Wait()
	if entries, err := s.List(); len(entries) != 10 || err != nil {
		t.Errorf("%d entries, %v", len(entries), err)
	}
}

func TestSameLineSharesACopyOnlyOfTheSameContent(t *testing.T) {
	s := newSite(t)
	s.put("a", "one")
	first := s.kept(s.loss("a"))
	if s.kept(s.loss("a")).ID != first.ID {
		t.Error("copied twice")
	}
	s.put("a", "two")
	s.must(setTime(s.at("a"), first.items[0].modTime()))
	if s.kept(s.loss("a")).ID == first.ID {
		t.Error("the new content was not copied")
	}
}

func TestLastPrefersTheWorkspace(t *testing.T) {
	s := newSite(t)
	s.put("a", "a")
	s.put("b", "b")
	here, other := s.kept(s.loss("a")), s.loss("b")
	other.Workspace = "/other"
	there := s.kept(other)
	s.remove("a")
	s.remove("b")
	for _, want := range []*Entry{here, there} {
		if got, err := s.Last(s.work); err != nil || got.ID != want.ID {
			t.Fatalf("got %+v, %v; want %s", got, err, want.Command)
		}
		s.restored(want)
	}
}

func TestBranchesAndStashesComeBack(t *testing.T) {
	s := newSite(t)
	program := testbin.Need(t, "git")
	t.Setenv("PATH", filepath.Dir(program)+":"+os.Getenv("PATH"))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	git := func(line string) string {
		out, err := exec.Command(program, append([]string{"-C", s.work, "-c", "user.name=t", "-c", "user.email=t@example.com"}, strings.Fields(line)...)...).Output()
		s.must(err)
		return strings.TrimSpace(string(out))
	}
	for _, line := range []string{"init", "commit --allow-empty -m one", "branch gone", "branch reused"} {
		git(line)
	}
	for _, text := range []string{"first", "second"} {
		s.put("a", text)
		git("stash -u -m " + text)
	}
	loss, stashes, old := s.loss(), git("stash list"), git("rev-parse HEAD")
	for _, ref := range [][2]string{{"refs/heads/gone", "gone"}, {"refs/heads/reused", "reused"}, {stashRef, "stash@{0}"}, {stashRef, "stash@{1}"}} {
		loss.Refs = append(loss.Refs, model.Ref{Repo: s.work, Name: ref[0], Commit: git("rev-parse " + ref[1])})
	}
	entry := s.kept(loss)
	for _, line := range []string{"stash clear", "branch -D gone", "commit --allow-empty -m two", "branch -f reused"} {
		git(line)
	}
	s.restored(entry)
	s.restored(entry)
	got := git("stash list") + git("rev-parse gone reused-undo-"+entry.ID+" reused")
	if want := stashes + old + "\n" + old + "\n" + git("rev-parse HEAD"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func BenchmarkKeepBeside5000Entries(b *testing.B) {
	s := newSite(b)
	for i := range 5000 {
		s.must(os.MkdirAll(s.path(slot{id: fmt.Sprint(i), at: time.Now(), size: entryCost, print: "0"}, ""), 0o700))
	}
	for b.Loop() {
		s.put("a", fmt.Sprint(rand.Int()))
		_, err := s.Keep(b.Context(), s.loss("a"))
		s.must(err)
	}
}

func TestLastIsTheLatestLineThatRan(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"a", "b", "c"} {
		s.put(name, name)
	}
	s.kept(s.loss("a")) // refused the first time
	s.kept(s.loss("b"))
	s.remove("b")
	want := s.kept(s.loss("a"))
	s.remove("a")
	s.kept(s.loss("c")) // never run
	if got, err := s.Last(string(want.Workspace)); err != nil || got.ID != want.ID {
		t.Errorf("the last copy is %+v (%v), want that of a", got, err)
	}
}
