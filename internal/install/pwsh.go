package install

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"rein/shims/pwsh"
)

var profile = startup{shell: "pwsh", opening: "& (", loader: regexp.MustCompile(`(?i)^[^#]*\brein(\.exe)?['")]* +init +pwsh\b`), continues: "`"}

func init() {
	targets = append(targets, Target{
		Name:        "pwsh",
		Title:       "PowerShell",
		Place:       "$PROFILE",
		Installed:   newShellsAreGuarded,
		Uninstalled: openShellsStayGuarded,
		file:        profilePath,
		add: func(old Content, setup Setup) (Content, error) {
			return inItsEncoding(old, func(text Content) (Content, error) {
				if strings.Contains(text.Text, "# SIG # Begin signature block") {
					return text, errors.New("it is signed; add the line that `rein help init` shows, and sign it again")
				}
				return profile.add(text, "& "+pwsh.Quote(setup.Rein)+" init pwsh | Out-String | Invoke-Expression")
			})
		},
		remove: func(old Content) (Content, error) { return inItsEncoding(old, profile.remove) },
	})
}

func profilePath(home string) string {
	return filepath.Join(profileFolder(home), "Microsoft.PowerShell_profile.ps1")
}

// inItsEncoding edits a file that may be in UTF-16. rein's line is ASCII, so any other encoding needs no care.
func inItsEncoding(old Content, edit func(Content) (Content, error)) (Content, error) {
	order := unicode.LittleEndian
	if strings.HasPrefix(old.Text, "\xfe\xff") {
		order = unicode.BigEndian
	} else if !strings.HasPrefix(old.Text, "\xff\xfe") {
		return edit(old)
	}
	encoding := unicode.UTF16(order, unicode.IgnoreBOM)
	text, err := encoding.NewDecoder().String(old.Text)
	if same, _ := encoding.NewEncoder().String(text); err != nil || same != old.Text {
		return old, errors.New("it starts as UTF-16 and then is not; save it again as UTF-8")
	}
	edited, err := edit(Content{text, true})
	if err != nil {
		return old, err
	}
	edited.Text, err = encoding.NewEncoder().String(edited.Text)
	return edited, err
}
