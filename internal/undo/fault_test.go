//go:build linux

package undo

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const (
	faultFiles = 40
	faultSize  = 64 << 10
)

// TestChild is the process that the tests below kill or starve. It keeps the folder d, or restores an entry.
func TestChild(t *testing.T) {
	root := os.Getenv("UNDO_TEST_ROOT")
	if root == "" {
		return
	}
	store, err := Open(filepath.Join(root, "state"))
	s := site{TB: t, Store: store, work: filepath.Join(root, "work")}
	s.must(err)
	if os.Getenv("UNDO_TEST_FULL") != "" {
		s.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: faultSize / 2, Max: faultSize / 2}))
	}
	if id := os.Getenv("UNDO_TEST_ID"); id != "" {
		s.restored(s.entry(id))
	} else {
		s.kept(s.loss("d"))
	}
}

func (s site) child(env ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run=^TestChild$")
	cmd.Env = append(env, "UNDO_TEST_ROOT="+filepath.Dir(s.work))
	return cmd
}

// killAfter kills a child as soon as it is seen to have written so many bytes, and reports whether it was in time.
func (s site) killAfter(bytes int, cmd *exec.Cmd) bool {
	s.must(cmd.Start())
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for read, written := 0, 0; written <= bytes && len(done) == 0; {
		counts, _ := os.ReadFile(fmt.Sprintf("/proc/%d/io", cmd.Process.Pid))
		_, _ = fmt.Sscanf(string(counts), "rchar: %d\nwchar: %d", &read, &written) // it may have ended
	}
	_ = cmd.Process.Kill() // likewise
	return <-done != nil
}

func faultFile(i int, version string) (name, text string) {
	return fmt.Sprintf("d/%d/%d", i%5, i), strings.Repeat(version, faultSize) + fmt.Sprint(i)
}

func (s site) fill(version string, every int) {
	for i := 0; i < faultFiles; i += every {
		s.put(faultFile(i, version))
	}
}

func TestKillDuringACopy(t *testing.T) {
	killed := 0
	for seed := range uint64(10) {
		s := newSite(t)
		s.fill("o", 1)
		want := s.snapshot("d")
		if s.killAfter(rand.New(rand.NewPCG(seed, 0)).IntN(faultFiles*faultSize), s.child()) {
			killed++
		}
		s.is("d", want)
		entries, err := s.List()
		s.must(err)
		for _, entry := range entries {
			s.remove("d")
			s.restored(entry)
			s.is("d", want)
		}
		s.kept(s.loss("d/0"))
		if left, _ := filepath.Glob(filepath.Join(s.dir, "*"+partial)); len(left) > 0 {
			t.Errorf("seed %d left %v", seed, left)
		}
	}
	t.Logf("%d were killed midway", killed)
}

func TestKillDuringARestore(t *testing.T) {
	killed := 0
	for seed := range uint64(10) {
		s := newSite(t)
		s.fill("o", 1)
		want, entry := s.snapshot("d"), s.kept(s.loss("d"))
		s.remove("d")
		s.fill("n", 8)
		if s.killAfter(rand.New(rand.NewPCG(seed, 0)).IntN(faultFiles*faultSize), s.child("UNDO_TEST_ID="+entry.ID)) {
			killed++
		}
		s.restored(entry)
		s.is("d", want)

		entries, err := s.List()
		s.must(err)
		for _, displaced := range entries[:len(entries)-1] {
			s.restored(displaced)
		}
		for i := 0; i < faultFiles; i += 8 {
			s.holds(faultFile(i, "n"))
		}
	}
	t.Logf("%d were killed midway", killed)
}

func TestFullDisk(t *testing.T) {
	s := newSite(t)
	starve := func(id string) {
		t.Helper()
		if out, err := s.child("UNDO_TEST_FULL=1", "UNDO_TEST_ID="+id).CombinedOutput(); err == nil || !strings.Contains(string(out), "file too large") {
			t.Fatalf("%v: %s", err, out)
		}
	}
	s.fill("o", 1)
	want := s.snapshot("d")
	starve("")
	if slots, _ := s.slots(); len(slots) > 0 {
		t.Errorf("a failed copy left %v", slots)
	}
	entry := s.kept(s.loss("d"))
	// The first is too large to be kept. The second is kept, and then the older file is too large to be written.
	for _, newer := range []string{strings.Repeat("n", faultSize), "small"} {
		s.put("d/0/0", newer)
		starve(entry.ID)
		s.holds("d/0/0", newer)
	}
	s.restored(entry)
	s.is("d", want)
}
