package main

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"
)

const shellGreeting = `rein: no dotfile was changed for this shell. "rein doctor" checks it, and "exit" leaves it.`

func init() {
	register(&cli.Command{
		Name:        "shell",
		Usage:       "open a guarded shell with your own startup files, changing no file",
		ArgsUsage:   "[" + strings.Join(openableShells(), "|") + "]",
		Description: "By default it is the shell that you are in, if it is one of these, and otherwise bash.",
		Action:      openShell,
	})
}

func openableShells() []string {
	return slices.DeleteFunc(guardedShellNames(), func(name string) bool { return guardedShellNamed(name).prepare == nil })
}

func shellToOpen(args cli.Args) (*guardedShell, error) {
	name := args.First()
	if !args.Present() {
		name = usersShell()
	}
	switch shell := guardedShellNamed(name); {
	case args.Len() <= 1 && shell != nil && shell.prepare != nil:
		return shell, nil
	case args.Present():
		return nil, errors.New("`rein shell` takes no arguments but the shell to open: " + strings.Join(openableShells(), " or "))
	}
	return &bashShell, nil
}

func openShell(c *cli.Context) error {
	shell, err := shellToOpen(c.Args())
	if err != nil {
		return err
	}
	program, err := exec.LookPath(string(shell.name))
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
	folder, err := os.MkdirTemp("", "rein-startup-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	args, env, err := shell.prepare(folder, self, shell.shim(hook))
	if err != nil {
		return err
	}
	// Environ keeps only the last value of each variable.
	start := exec.Cmd{Env: append(os.Environ(), env...)}
	return syscall.Exec(program, append([]string{string(shell.name)}, args...), start.Environ())
}
