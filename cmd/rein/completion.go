package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func init() {
	register(&cli.Command{
		Name:        "completion",
		Usage:       "print the script that completes rein's commands and options",
		ArgsUsage:   strings.Join(guardedShellNames(), "|"),
		Description: "Put the line in your shell's startup file:\n" + loadLines("completion"),
		Action:      printCompletion,
	})
}

func printCompletion(c *cli.Context) error {
	shell := guardedShellNamed(c.Args().First())
	if c.NArg() != 1 || shell == nil {
		return errors.New("name the shell: " + commandForEachShell("completion"))
	}
	_, err := fmt.Fprint(c.App.Writer, shell.completion)
	return err
}
