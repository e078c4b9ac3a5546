package main

import (
	"errors"
	"fmt"

	"rein/internal/plain"
	"rein/internal/trash"
)

// useRecycleBin does the work of `rein trash`, but for the items that an earlier release has put in a trash folder.
func useRecycleBin(folder *trash.Trash, verb string, operands []string) (handled bool, err error) {
	if verb != "put" {
		items, _ := folder.List() // whoever lists them reports the faults
		return len(items) == 0, errors.New("rein cannot list, restore from or empty the Recycle Bin; open it in Explorer")
	}
	var faults []error
	for _, name := range operands {
		if err := trash.Recycle(name); err != nil {
			faults = append(faults, fmt.Errorf("%s was not moved to the Recycle Bin: %w", name, err))
		} else {
			fmt.Println("Moved to the Recycle Bin:", plain.Line(name))
		}
	}
	return true, errors.Join(faults...)
}
