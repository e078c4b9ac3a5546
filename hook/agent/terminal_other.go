//go:build !unix

package agent

import "os"

func foregroundTerminal() *os.File { return nil }
func lock(string) (unlock func())  { return func() {} }
