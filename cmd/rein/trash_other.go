//go:build !windows

package main

import "rein/internal/trash"

func useRecycleBin(*trash.Trash, string, []string) (handled bool, err error) { return false, nil }
