//go:build linux

package manual

import (
	"fmt"
	"strings"
	"testing"

	"rein/internal/testbin"
	"rein/internal/testhome"
	"rein/internal/testterm"
)

func TestTheQuestionIsShownAsItIsPrinted(t *testing.T) {
	t.Run("bash", func(t *testing.T) {
		checkQuestion(t, func(home *testhome.Home) *testterm.Terminal {
			home.Write(".bashrc", `eval "$(rein init bash)"`)
			return home.Bash(testbin.Need(t, "bash-5.2"))
		})
	})
	t.Run("zsh", func(t *testing.T) {
		checkQuestion(t, func(home *testhome.Home) *testterm.Terminal {
			home.Write(".zshrc", `eval "$(rein init zsh)"`)
			return home.Zsh(testbin.Need(t, "zsh"))
		})
	})
}

func checkQuestion(t *testing.T, open func(*testhome.Home) *testterm.Terminal) {
	// The line comes from here and never from a page, since it is entered in a shell.
	const line = `rm -rf "$HOME/notes/$DIR"*`
	home := testhome.New(t, testbin.Dir(t)+":/usr/bin:/bin")
	for i := range 212 {
		home.Write(fmt.Sprintf("notes/%d.md", i), strings.Repeat("x", 230))
	}
	shell := open(home)
	shell.Type(line + "\r")
	const opening = "rein: check"
	shell.Expect(opening)
	printed := "$ " + line + "\n" + opening + strings.ReplaceAll(testterm.Visible(shell.Expect("/l]")), home.Dir, "/home/me") + "\n"
	shell.Type("n\r")
	shell.Expect(testhome.Prompt) // by now the hook has written its record

	checkTranscript(t, printed, func(text string) string { return text })
}
