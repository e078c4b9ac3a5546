//go:build !unix

package prompt

import (
	"errors"
	"os"
)

// Foreground finds no terminal on this system.
func Foreground() *os.File { return nil }

// terminal has no form on this system, so every question ends as NoTerminal.
type terminal struct{}

func openTerminal() (*terminal, error)            { return nil, errors.ErrUnsupported }
func (*terminal) close()                          {}
func (*terminal) print(string)                    {}
func (*terminal) discardInput()                   {}
func (*terminal) readLine(string) (string, error) { return "", errors.ErrUnsupported }
