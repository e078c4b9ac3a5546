package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"rein/hook/model"
	"rein/shims/bash"
	"rein/shims/pwsh"
)

func init() {
	register(&cli.Command{
		Name:      "init",
		Usage:     "print the script that guards a shell",
		ArgsUsage: "bash|pwsh",
		Description: `Put the line in ~/.bashrc or in $PROFILE, or let "rein install" do it:` + "\n\n" + `  eval "$(rein init bash)"` +
			"\n  rein init pwsh | Out-String | Invoke-Expression",
		Action: printShim,
	})
}

func printShim(c *cli.Context) error {
	script := map[model.Shell]func(string) string{model.Bash: bash.Script, model.Pwsh: pwsh.Script}
	shell, err := shellNamed(c.Args().First())
	if c.NArg() != 1 || err != nil {
		return errors.New("name the shell to guard: `rein init bash` or `rein init pwsh`")
	}
	hook, err := hookPath()
	if err != nil {
		return fmt.Errorf("this shell is unguarded: %w", err)
	}
	_, err = fmt.Fprint(c.App.Writer, script[shell](hook))
	return err
}
