package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/urfave/cli/v2"

	"rein/shims/bash"
)

// Bash reads the whole of a startup file before it runs the first line, which can therefore remove it.
const shellStartup = `command -p rm -f -- %[1]s
if [ -f ~/.bashrc ]; then . ~/.bashrc; fi
[ "$(type -P rein)" -ef %[2]s ] || PATH=%[3]s:$PATH
echo 'rein: no dotfile was changed for this shell. "rein doctor" checks it, and "exit" leaves it.' >&2
%[4]s`

func init() {
	register(&cli.Command{
		Name:   "shell",
		Usage:  "open a guarded bash with your own .bashrc, changing no file",
		Action: openShell,
	})
}

func openShell(c *cli.Context) error {
	if c.Args().Present() {
		return errors.New("`rein shell` takes no arguments")
	}
	program, err := exec.LookPath("bash")
	if err != nil {
		return err
	}
	hook, err := hookPath()
	if err != nil {
		return err
	}
	self, err := ownPath()
	if err != nil {
		return err
	}
	startup, err := os.CreateTemp("", "rein-bashrc-")
	if err != nil {
		return err
	}
	defer os.Remove(startup.Name())
	_, err = fmt.Fprintf(startup, shellStartup,
		bash.Quote(startup.Name()), bash.Quote(self), bash.Quote(filepath.Dir(self)), bash.Script(hook))
	if err := errors.Join(err, startup.Close()); err != nil {
		return err
	}
	return syscall.Exec(program, []string{"bash", "--rcfile", startup.Name(), "-i"}, os.Environ())
}
