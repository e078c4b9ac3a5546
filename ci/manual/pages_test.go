//go:build linux

package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const root = "../.."

// page is a Markdown file, parted into its fenced blocks and the rest.
type page struct {
	name, prose string
	blocks      []block
}

type block struct{ language, text string }

var (
	fence    = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan = regexp.MustCompile("`([^`]+)`")
)

func readPage(t *testing.T, name string) page {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	p := page{name: name, prose: fence.ReplaceAllString(string(data), "")}
	for _, match := range fence.FindAllStringSubmatch(string(data), -1) {
		p.blocks = append(p.blocks, block{match[1], match[2]})
	}
	return p
}

func pages(t *testing.T) []page {
	t.Helper()
	paths, err := filepath.Glob(root + "/docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no docs: %v", err)
	}
	all := []page{readPage(t, "README.md")}
	for _, path := range paths {
		all = append(all, readPage(t, strings.TrimPrefix(path, root+"/")))
	}
	return all
}

// checkTranscript requires the README to show what was printed, and each block that starts with the same line to match it.
// Both sides go through mask first.
func checkTranscript(t *testing.T, printed string, mask func(string) string) {
	t.Helper()
	firstLine, _, _ := strings.Cut(printed, "\n")
	inReadme := false
	for _, p := range pages(t) {
		for _, b := range p.blocks {
			if !strings.HasPrefix(b.text, firstLine) {
				continue
			}
			inReadme = inReadme || p.name == "README.md"
			if mask(b.text) != mask(printed) {
				t.Errorf("%s shows:\n%s\nbut rein prints:\n%s", p.name, b.text, printed)
			}
		}
	}
	if !inReadme {
		t.Errorf("README.md does not show:\n%s", printed)
	}
}
