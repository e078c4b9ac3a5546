package main

import (
	"slices"
	"strings"
	"testing"

	"rein/hook/model"
)

func TestReadHistory(t *testing.T) {
	for name, c := range map[string]struct {
		file string
		want []string
	}{
		"blank lines, no last newline": {"ls\n\n  \npwd", []string{"ls", "pwd"}},
		"BOM and CRLF":                 {"\ufeff#1700000000\r\nls\r\n#1700000001\r\npwd\r\n", []string{"ls", "pwd"}},
		"CR alone":                     {"ls\rpwd\r", []string{"ls", "pwd"}},
		"UTF-16":                       {"\xff\xfel\x00s\x00\r\x00\n\x00", []string{"ls"}},
		"stray bytes":                  {"\x00\x00ls\necho \xff\npwd\n", []string{"ls", "echo \xff", "pwd"}},
		"timestamps begin later":       {"ls\npwd\n#1700000000\ncd a\nmake\n#1700000001\n", []string{"ls", "pwd", "cd a\nmake"}},
		"a comment is no timestamp":    {"#42\nls\npwd\n", []string{"#42", "ls", "pwd"}},
		"a timestamp ends a quote":     {"#1700000000\necho 'a\n#1700000001\nrm b'\n", []string{"echo 'a", "rm b'"}},
		"loop":                         {"for f in a; do\n  ls\ndone\npwd\n", []string{"for f in a; do\n  ls\ndone", "pwd"}},
		"here-document":                {"cat <<E\nrm a\n\nE\npwd\n", []string{"cat <<E\nrm a\n\nE", "pwd"}},
		"quoted lines":                 {"git commit -m \"a\n\nb\"\npwd\n", []string{"git commit -m \"a\n\nb\"", "pwd"}},
		"continuation":                 {"rm \\\n  -r a\nls |\nwc\n", []string{"rm \\\n  -r a", "ls |\nwc"}},
		"one stray quote":              {"echo \"a\nrm b\necho \"c\"\n", []string{"echo \"a", "rm b", "echo \"c\""}},
		"two apostrophes":              {"echo it's\nrm b\necho don't\n", []string{"echo it's", "rm b", "echo don't"}},
		"two opening quotes":           {"echo \"a\nrm b\necho \"c\n", []string{"echo \"a", "rm b", "echo \"c"}},
		"two tries at one command":     {"echo 'a\nrm b\necho a'\n", []string{"echo 'a", "rm b", "echo a'"}},
		"stray backslash":              {"ls \\\nrm b\n", []string{"ls \\", "rm b"}},
		"stray keyword":                {"if true\nrm b\n", []string{"if true", "rm b"}},
		"endless here-document":        {"cat <<E\nrm b\n", []string{"cat <<E", "rm b"}},
	} {
		entries, err := readHistory(strings.NewReader(c.file), "bash")
		var got []string
		for _, entry := range entries {
			got = append(got, entry.text)
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestReadHistoryAfterTimestampsEnd(t *testing.T) {
	entries, err := readHistory(strings.NewReader("#1700000000\n"+strings.Repeat("ls\n", 500)), "bash")
	if err != nil || len(entries) != 500 || entries[499].line != 501 {
		t.Errorf("got %d entries, %v", len(entries), err)
	}
}

func TestReadHistoryKeepsALongLineTooLong(t *testing.T) {
	entries, err := readHistory(strings.NewReader(strings.Repeat("(", 3*model.MaxLineBytes)+"\nls\n"), "bash")
	if err != nil || len(entries) != 2 || len(entries[0].text) <= model.MaxLineBytes || entries[1].text != "ls" {
		t.Errorf("got %d entries, %v", len(entries), err)
	}
}

func TestPowerShellHistory(t *testing.T) {
	entries, err := readHistory(strings.NewReader("\uFEFFgci\r\nif (1) {`\r\n  ri a`\r\n}\r\n\r\nls`"), "pwsh")
	want := []historyEntry{{1, "gci"}, {2, "if (1) {\n  ri a\n}"}, {6, "ls"}}
	if err != nil || !slices.Equal(entries, want) {
		t.Errorf("got %v, %v", entries, err)
	}
}
