package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// helpGroups orders `rein --help`. A command that it does not name goes last.
var helpGroups = []struct{ title, names string }{
	{"Every day", "log undo allow approve status report"},
	{"Set up", "try shell install doctor config trust uninstall init completion"},
	{"Agents", "ledger diff run mode review learned notify"},
	{"At the shell", "check pause trash"},
	{"The journal", "serve pairs replay export rotate nightly"},
	{"More", ""},
}

// groupedHelp returns urfave/cli's template of the help, with the commands in groups.
func groupedHelp(commands []*cli.Command) string {
	rest := slices.DeleteFunc(slices.Clone(commands), func(c *cli.Command) bool { return c.Hidden })
	width := 0
	for _, command := range rest {
		width = max(width, len(strings.Join(command.Names(), ", ")))
	}
	var list strings.Builder
	row := func(c *cli.Command) {
		fmt.Fprintf(&list, "\n     %-*s  %s", width, strings.Join(c.Names(), ", "), c.Usage)
	}
	for i, group := range helpGroups {
		if i > 0 {
			list.WriteString("\n")
		}
		fmt.Fprintf(&list, "\n   %s:", group.title)
		for name := range strings.FieldsSeq(group.names) {
			if at := slices.IndexFunc(rest, func(c *cli.Command) bool { return c.Name == name }); at >= 0 {
				row(rest[at])
				rest = slices.Delete(rest, at, at+1)
			}
		}
	}
	for _, command := range rest {
		row(command)
	}
	return strings.Replace(cli.AppHelpTemplate, `{{template "visibleCommandCategoryTemplate" .}}`, list.String(), 1)
}
