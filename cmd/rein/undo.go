package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"rein/internal/paths"
	"rein/internal/plain"
	"rein/internal/undo"
)

func init() {
	register(&cli.Command{
		Name:      "undo",
		Usage:     "bring back what a line deleted or overwrote",
		UsageText: "rein undo [ID]\nrein undo --list [--json]\nrein undo --diff [ID]",
		Description: "With no ID, takes the last copy that is not yet restored, of this workspace if it has one.\n" +
			"Newer work that is in the way is kept as a new copy first. Copies last 7 days.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "list", Usage: "list the copies, newest first", DisableDefaultText: true},
			&cli.BoolFlag{Name: "json", Usage: "list them as JSON", DisableDefaultText: true},
			&cli.BoolFlag{Name: "diff", Usage: "show what a restore would change", DisableDefaultText: true},
		},
		Action: runUndo,
	})
}

func runUndo(c *cli.Context) error {
	args, err := operands(c)
	if err != nil {
		return err
	}
	// As with rein trash, the two verbs need no dashes.
	list, diff, asJSON := c.Bool("list") || slices.Contains(args, "list"), c.Bool("diff") || slices.Contains(args, "diff"), c.Bool("json")
	args = slices.DeleteFunc(args, func(arg string) bool { return arg == "list" || arg == "diff" })
	if list = list || asJSON; len(args) > 1 || list && (diff || len(args) > 0) {
		return errors.New("give one ID, --diff with at most one, or --list alone; see `rein undo --help`")
	}
	dirs := paths.Find()
	store, err := undo.Open(dirs.State)
	if err != nil {
		return err
	}
	if list {
		return listCopies(store, asJSON)
	}
	entry, err := chooseCopy(store, args, workspaceHere(dirs))
	if err != nil {
		return err
	}
	fmt.Printf("Copy %s, kept %s before: %s\n", entry.ID, entry.At.Local().Format(time.DateTime), copyCommand(entry))
	if diff {
		return diffCopy(store, entry)
	}
	return restoreCopy(store, entry)
}

func chooseCopy(store *undo.Store, args []string, workspace string) (*undo.Entry, error) {
	if len(args) > 0 {
		return store.Find(args[0])
	}
	entry, err := store.Last(workspace)
	switch {
	case err != nil:
		return nil, err
	case entry == nil:
		return nil, cli.Exit("there is nothing to undo; `rein undo --list` shows every copy", 1)
	case string(entry.Workspace) != workspace && entry.Workspace != "":
		fmt.Printf("This workspace has nothing to undo, so this is from %s.\n", plain.Line(string(entry.Workspace)))
	}
	return entry, nil
}

func restoreCopy(store *undo.Store, entry *undo.Entry) error {
	report, err := store.Restore(entry)
	switch {
	case report.Files+report.Folders > 0:
		restored := counted(report.Files, "file")
		if report.Folders > 0 {
			restored += " and " + counted(report.Folders, "folder")
		}
		fmt.Printf("Restored %s: %s\n", restored, copyContents(entry.Paths, nil))
	case err == nil && len(entry.Paths) > 0:
		fmt.Println("The files are already as they were kept.")
	}
	for _, outcome := range report.Refs {
		fmt.Printf("The %s.\n", plain.Line(outcome))
	}
	if report.Displaced != "" {
		fmt.Printf("What was in the way is kept: `rein undo %s` brings it back.\n", report.Displaced)
	}
	return err
}

func listCopies(store *undo.Store, asJSON bool) error {
	entries, err := store.List()
	if asJSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		return errors.Join(encoder.Encode(append([]*undo.Entry{}, entries...)), err)
	}
	if len(entries) == 0 {
		fmt.Println("No copies are kept.")
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tKEPT\tSTATE\tFILES\tBYTES\tBEFORE\tHOLDS")
	for _, entry := range entries {
		state := "kept"
		if entry.Restored {
			state = "restored"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%.50s\t%s\n", entry.ID, entry.At.Local().Format(time.DateTime), state,
			entry.Files, entry.Bytes, copyCommand(entry), copyContents(entry.Paths, entry.Refs))
	}
	return errors.Join(table.Flush(), err)
}

func copyCommand(entry *undo.Entry) string {
	return plain.Line(cmp.Or(entry.Command, "(a private line)"))
}

func copyContents(tops []undo.Text, refs []undo.Ref) string {
	const shown = 3
	var names []string
	for _, top := range tops {
		names = append(names, string(top))
	}
	for _, ref := range refs {
		names = append(names, ref.String())
	}
	if len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
	}
	return plain.Line(strings.Join(names, ", "))
}
