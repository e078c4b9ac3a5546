package undo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rein/internal/paths"
)

// git runs in a repository, whichever one the environment names, and runs none of its hooks.
func git(repo string, args ...string) *exec.Cmd {
	own := []string{"-C", repo, "--literal-pathspecs", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false"}
	cmd := exec.Command("git", append(own, args...)...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(each string) bool {
		name, _, _ := strings.Cut(each, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_COMMON_DIR" || name == "GIT_INDEX_FILE"
	}), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
	return cmd
}

func gitOutput(repo string, args ...string) (string, error) {
	out, err := git(repo, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git: %s", strings.TrimSpace(string(exit.Stderr)))
	}
	return string(out), err
}

func relative(root, name string) string {
	return filepath.ToSlash(strings.TrimLeft(name[len(root):], `/\`))
}

// Past this many paths, it is the whole tree that git lists.
const maxPathspecs = 200

// committedNodes returns what a commit has at some paths. Where git cannot tell, the node says that it is not kept.
func committedNodes(root, commit string, names []Text) map[Text]*Node {
	nodes := map[Text]*Node{}
	if commit == "" || len(names) == 0 {
		return nodes
	}
	args := []string{"ls-tree", "-r", "-t", "-z", "--end-of-options", commit}
	for _, name := range names {
		if len(names) <= maxPathspecs {
			args = append(args, relative(root, string(name)))
		}
	}
	out, err := gitOutput(root, args...)
	if err != nil {
		for _, name := range names {
			nodes[name] = &Node{Unkept: "git no longer has its commit"}
		}
	}
	for line := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		if len(fields) != 3 {
			continue
		}
		node := &Node{Mode: 0o666, Repo: Text(root), Blob: fields[2] + ":" + name}
		switch fields[0] {
		case "100755":
			node.Mode = 0o777
		case "120000":
			target, _ := gitOutput(root, "cat-file", "blob", fields[2]) // the tree has just been read
			node = &Node{Mode: fs.ModeSymlink | 0o777, Target: Text(target)}
		case "040000", "160000":
			node = &Node{Mode: fs.ModeDir | 0o777}
		}
		nodes[Text(filepath.Join(root, name))] = node
	}
	return nodes
}

// committedChanges lists the paths at which two commits differ. Either may be empty, for none.
func committedChanges(root, from, to string) []Text {
	args := []string{"diff-tree", "-r", "-t", "-z", "--name-only", "--no-renames", "--end-of-options", from, to}
	if from == "" || to == "" {
		args = []string{"ls-tree", "-r", "-t", "-z", "--name-only", "--end-of-options", from + to}
	}
	out, _ := gitOutput(root, args...) // with the repository gone, only the listed files can be compared
	var names []Text
	for name := range strings.SplitSeq(out, "\x00") {
		if name != "" {
			names = append(names, Text(filepath.Join(root, name)))
		}
	}
	return names
}

// writeBlob writes a committed file as git would check it out.
func writeBlob(to io.Writer, n *Node) error {
	id, name, _ := strings.Cut(n.Blob, ":")
	var complaint strings.Builder
	cmd := git(string(n.Repo), "cat-file", "--filters", "--path="+name, id)
	if cmd.Stdout, cmd.Stderr = to, &complaint; cmd.Run() != nil {
		return fmt.Errorf("git cannot give its committed version: %s", strings.TrimSpace(complaint.String()))
	}
	return nil
}

// Describe lists the commits that a checkout gained, newest first, or says where its HEAD was.
func (c Commits) Describe() []string {
	span := c.To
	if c.From != "" {
		span = c.From + ".." + c.To
	}
	out, _ := gitOutput(string(c.Repo), "log", "--no-show-signature", "--max-count=20", "--format=%h %s", "--end-of-options", span, "--")
	if out == "" {
		return []string{fmt.Sprintf("HEAD moved from %.10s to %.10s", c.From, c.To)}
	}
	return strings.Split(strings.TrimSpace(out), "\n")
}

// merge takes the change from before to after out of now, a text that someone has edited since. It returns nil if the
// two changes touch the same lines.
func (s *Store) merge(name string, now, after, before *Node) *Node {
	folder, err := os.MkdirTemp(s.dir, "merge-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(folder)
	for i, n := range []*Node{now, after, before} {
		text, err := s.Text(name, n)
		if !n.IsFile() || err != nil || os.WriteFile(filepath.Join(folder, strconv.Itoa(i)), []byte(text), paths.FileMode) != nil {
			return nil
		}
	}
	text, err := gitOutput(folder, "merge-file", "--stdout", "0", "1", "2")
	if err != nil {
		return nil
	}
	moment := s.now()
	return &Node{Mode: now.Mode, UID: now.UID, GID: now.GID, Seconds: moment.Unix(), Nanos: moment.Nanosecond(), Size: int64(len(text)), merged: append([]byte{}, text...)}
}
