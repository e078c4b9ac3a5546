package main

import (
	_ "embed"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"rein/hook/model"
)

var (
	//go:embed completion.bash
	bashCompletion string
	//go:embed completion.ps1
	pwshCompletion string
)

func init() {
	register(&cli.Command{
		Name:      "completion",
		Usage:     "print the script that completes rein's commands and options",
		ArgsUsage: "bash|pwsh",
		Description: "Put the line in ~/.bashrc or in $PROFILE:\n\n" + `  eval "$(rein completion bash)"` +
			"\n  rein completion pwsh | Out-String | Invoke-Expression",
		Action: printCompletion,
	})
}

func printCompletion(c *cli.Context) error {
	shell, err := shellNamed(c.Args().First())
	if c.NArg() != 1 || err != nil {
		return errors.New("name the shell: `rein completion bash` or `rein completion pwsh`")
	}
	_, err = fmt.Fprint(c.App.Writer, map[model.Shell]string{model.Bash: bashCompletion, model.Pwsh: pwshCompletion}[shell])
	return err
}
