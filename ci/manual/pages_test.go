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
