package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"rein/shims/bash"
)

func init() {
	register(&cli.Command{
		Name:        "init",
		Usage:       "print the script that guards a shell",
		ArgsUsage:   "bash",
		Description: `Put this line in ~/.bashrc, or let "rein install bash" do it:` + "\n\n" + `  eval "$(rein init bash)"`,
		Action:      printShim,
	})
}

func printShim(c *cli.Context) error {
	if c.NArg() != 1 || c.Args().First() != "bash" {
		return errors.New("name the shell to guard: `rein init bash`")
	}
	hook, err := hookPath()
	if err != nil {
		return fmt.Errorf("this shell is unguarded: %w", err)
	}
	_, err = fmt.Fprint(c.App.Writer, bash.Script(hook))
	return err
}
