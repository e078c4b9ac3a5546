package undo

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"rein/internal/git"
	"rein/internal/paths"
	"rein/internal/worktree"
)

// runGit runs git in a repository. Its error has git's own words, for the user.
func runGit(to io.Writer, repo string, args ...string) error {
	var complaint strings.Builder
	cmd := git.Command(context.Background(), repo, append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Stdout, cmd.Stderr = to, &complaint
	err := cmd.Run()
	if err != nil && complaint.Len() > 0 {
		return fmt.Errorf("git: %s", strings.TrimSpace(complaint.String()))
	}
	return err
}

func gitOutput(repo string, args ...string) (string, error) {
	var out strings.Builder
	err := runGit(&out, repo, args...)
	return out.String(), err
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
		node := &Node{Mode: 0o666 &^ worktree.Umask(), Repo: Text(root), Blob: fields[2] + ":" + name}
		switch fields[0] {
		case "100755":
			node.Mode = 0o777 &^ worktree.Umask()
		case "120000":
			target, _ := gitOutput(root, "cat-file", "blob", fields[2]) // the tree has just been read
			node = &Node{Mode: fs.ModeSymlink | 0o777, Target: Text(target)}
		case "040000", "160000":
			node = &Node{Mode: fs.ModeDir | 0o777&^worktree.Umask()}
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
	if err := runGit(to, string(n.Repo), "cat-file", "--filters", "--path="+name, id); err != nil {
		return fmt.Errorf("its committed version cannot be had: %w", err)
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
	defer func() { _ = removeAll(folder) }() // it holds only copies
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
