package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"rein/internal/install"
	"rein/internal/paths"
	"rein/internal/plain"
)

func init() {
	register(targetCommand("install", "make a shell load rein at its start", installIn))
}

func installIn(c *cli.Context, target install.Target) error {
	if _, err := hookPath(); err != nil {
		return err
	}
	self, err := ownPath()
	if err != nil {
		return err
	}
	change, err := target.Install(paths.Find().Home, self)
	if err != nil {
		return err
	}
	return applyChange(c, change, "already loads rein", target.Installed)
}

// targetCommand makes each target a subcommand, so that a flag may stand before its name or after.
func targetCommand(name, usage string, action func(*cli.Context, install.Target) error) *cli.Command {
	flags := func() []cli.Flag {
		return []cli.Flag{&cli.BoolFlag{Name: "dry-run", Usage: "show the change, but do not make it"}}
	}
	command := &cli.Command{
		Name: name, Usage: usage, Flags: flags(),
		Action: func(c *cli.Context) error {
			if !c.Args().Present() {
				return fmt.Errorf("name a target: `rein %s %s`", name, strings.Join(install.Names(), "|"))
			}
			_, err := install.Find(c.Args().First())
			return err
		},
	}
	for _, targetName := range install.Names() {
		command.Subcommands = append(command.Subcommands, &cli.Command{
			Name: targetName, Usage: usage, Flags: flags(),
			Action: func(c *cli.Context) error {
				if c.Args().Present() {
					return fmt.Errorf("`rein %s` takes one target at a time", name)
				}
				target, err := install.Find(targetName)
				if err != nil {
					return err
				}
				return action(c, target)
			},
		})
	}
	return command
}

func applyChange(c *cli.Context, change install.Change, unchanged, changed string) error {
	if change.Old == change.New {
		fmt.Fprintf(c.App.Writer, "%s %s; nothing was changed.\n", plain.Line(change.Path), unchanged)
		return nil
	}
	fmt.Fprint(c.App.Writer, change.Diff())
	for _, level := range c.Lineage() {
		if level.Bool("dry-run") {
			fmt.Fprintln(c.App.Writer, "This was a dry run; nothing was changed.")
			return nil
		}
	}
	if err := change.Apply(); err != nil {
		return fmt.Errorf("%w; make the change above yourself", err)
	}
	fmt.Fprintln(c.App.Writer, changed)
	return nil
}
