package main

import (
	"github.com/urfave/cli/v2"

	"rein/internal/install"
	"rein/internal/paths"
)

func init() {
	register(targetCommand("uninstall", "undo what install did", "stop guarding %s: take rein out of %s", uninstallFrom, projectFlag))
}

func uninstallFrom(c *cli.Context, target install.Target) error {
	change, err := target.Uninstall(paths.Find().Home)
	if err != nil {
		return err
	}
	return applyChange(c, change, "does not load rein", target.Uninstalled)
}
