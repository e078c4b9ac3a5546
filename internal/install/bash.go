package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rein/shims/bash"
)

// The comment on rein's line says what else was added, so that uninstalling needs no record elsewhere.
const (
	bashMark      = " # added by `rein install bash`"
	withFile      = ", with this file"
	withLineBreak = ", with the line break before it"
)

var bashLoader = regexp.MustCompile(`^[^#]*\brein['"]? +init +bash\b`)

func init() {
	targets = append(targets, Target{
		Name:        "bash",
		Installed:   "New shells are guarded. Open one, and run `rein doctor` in it.",
		Uninstalled: "Shells that are open stay guarded until they exit.",
		file:        func(home string) string { return filepath.Join(home, ".bashrc") },
		add:         func(old Content, setup Setup) (Content, error) { return addToBashrc(old, setup.Rein) },
		remove:      removeFromBashrc,
	})
}

func addToBashrc(old Content, rein string) (Content, error) {
	// A whole path, because many systems extend PATH only after .bashrc has run.
	command := `eval "$(` + bash.Quote(rein) + ` init bash)"`
	lines := slices.Collect(strings.Lines(old.Text))
	switch at := slices.IndexFunc(lines, isMarked); {
	case strings.ContainsAny(rein, "\r\n#"):
		return old, errors.New("rein's own path has a line break or a # in it; move rein elsewhere")
	case at >= 0:
		indent := lines[at][:strings.Index(lines[at], `eval "$(`)]
		lines[at] = indent + command + lines[at][strings.Index(lines[at], bashMark):]
		return Content{strings.Join(lines, ""), true}, nil
	case slices.ContainsFunc(lines, bashLoader.MatchString):
		return old, nil
	case strings.Contains(old.Text, "\x00"):
		return old, errors.New("it has NUL bytes, so bash cannot read it either; save it as UTF-8")
	case strings.HasSuffix(strings.TrimSuffix(old.Text, "\n"), `\`):
		return old, errors.New("it ends in a backslash, which would swallow rein's line; add an empty line at its end")
	}
	newline := "\n"
	if strings.Contains(old.Text, "\r\n") {
		newline = "\r\n"
	}
	line := command + bashMark
	if !old.Exists {
		line += withFile
	} else if old.Text != "" && !strings.HasSuffix(old.Text, "\n") {
		line = "\n" + line + withLineBreak
	}
	return Content{old.Text + line + newline, true}, nil
}

func removeFromBashrc(old Content) (Content, error) {
	lines := slices.Collect(strings.Lines(old.Text))
	at := slices.IndexFunc(lines, isMarked)
	if at < 0 {
		if at = slices.IndexFunc(lines, bashLoader.MatchString); at >= 0 {
			return old, fmt.Errorf("line %d loads rein, but `rein install` did not write it; remove it yourself", at+1)
		}
		return old, nil
	}
	before, after := strings.Join(lines[:at], ""), strings.Join(lines[at+1:], "")
	if after == "" && strings.Contains(lines[at], withLineBreak) {
		before = strings.TrimSuffix(before, "\n")
	}
	rest := Content{before + after, before+after != "" || !strings.Contains(lines[at], withFile)}
	if slices.ContainsFunc(lines[at+1:], isMarked) {
		return removeFromBashrc(rest)
	}
	return rest, nil
}

func isMarked(line string) bool {
	line = strings.TrimLeft(line, "\ufeff \t")
	return strings.HasPrefix(line, `eval "$(`) && strings.Contains(line, bashMark)
}
