package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"rein/internal/paths"
	"rein/internal/plain"
	"rein/internal/trash"
)

func init() {
	register(&cli.Command{
		Name:      "trash",
		Usage:     "move files to the trash, list it, or restore from it",
		UsageText: "rein trash [--] PATH...\nrein trash --list\nrein trash --restore PATH|NAME...",
		Description: "This is the trash that your desktop uses. \"list\" and \"restore\" also work as the first word;\n" +
			"put -- before a file of that name. rm's -r and -f are accepted, and change nothing.",
		SkipFlagParsing: true, // as with rm, options may be bundled and may follow the files
		Action:          runTrash,
	})
}

// trashArguments returns "put", "list", "restore" or "help", and the operands.
func trashArguments(args []string) (verb string, operands []string, err error) {
	verb = "put"
	if len(args) > 0 && (args[0] == "list" || args[0] == "restore") {
		verb, args = args[0], args[1:]
	}
	for i, arg := range args {
		switch {
		case arg == "--":
			return verb, append(operands, args[i+1:]...), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case arg == "--help" || arg == "-h":
			return "help", nil, nil
		case arg == "--list" || arg == "--restore":
			if verb != "put" && verb != arg[2:] {
				return "", nil, errors.New("give only one of --list and --restore")
			}
			verb = arg[2:]
		case arg != "--recursive" && arg != "--force" && strings.Trim(arg[1:], "rRf") != "":
			return "", nil, fmt.Errorf("there is no option %s; put -- before a file of that name, or see `rein trash --help`", arg)
		}
	}
	return verb, operands, nil
}

func runTrash(c *cli.Context) error {
	verb, operands, err := trashArguments(c.Args().Slice())
	switch {
	case err != nil:
		return err
	case verb == "help":
		cli.HelpPrinter(os.Stdout, cli.CommandHelpTemplate, c.Command)
		return nil
	case verb == "list" && len(operands) > 0:
		return errors.New("the list takes no paths; to trash a file named list, use `rein trash -- list`")
	case verb != "list" && len(operands) == 0:
		return errors.New("no path was given; see `rein trash --help`")
	}
	bin, err := trash.Open(paths.Find().Home)
	if err != nil {
		return err
	}
	if verb == "list" {
		return listTrash(bin)
	}
	var status error
	for _, operand := range operands {
		if verb == "put" {
			err = bin.Put(operand)
		} else {
			err = restoreFromTrash(bin, operand)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "rein:", plain.Line(err.Error()))
			status = cli.Exit("", 1)
		}
	}
	return status
}

func restoreFromTrash(bin *trash.Trash, pathOrName string) error {
	item, err := bin.Restore(pathOrName)
	if err == nil {
		fmt.Println("Restored", plain.Line(item.Path))
	}
	return err
}

func listTrash(bin *trash.Trash) error {
	items, faults := bin.List()
	for _, fault := range faults {
		fmt.Fprintln(os.Stderr, "rein:", plain.Line(fault.Error()))
	}
	if len(items) == 0 {
		if len(faults) == 0 {
			fmt.Println("The trash is empty.")
		}
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "DELETED\tNAME\tFROM")
	for _, item := range items {
		deleted := "unknown"
		if !item.Deleted.IsZero() {
			deleted = item.Deleted.Local().Format(time.DateTime)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", deleted, plain.Line(item.Name), plain.Line(item.Path))
	}
	return table.Flush()
}
