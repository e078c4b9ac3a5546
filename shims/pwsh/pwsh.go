// Package pwsh holds the script that guards an interactive PowerShell.
//
// The script decides nothing. The host gets each whole input from the command PSConsoleHostReadLine,
// and the script stands in front of that: it takes the input from PSReadLine, relays it to a resident
// rein-hook over a pair of pipes, and hands the host an empty line in place of one that is refused.
package pwsh

import (
	_ "embed"
	"fmt"
	"strings"
	"unicode/utf16"
)

//go:embed shim.ps1
var shim string

// Script returns the text for Invoke-Expression. hook is the absolute path of rein-hook.
func Script(hook string) string { return strings.Replace(shim, "('HOOK')", Quote(hook), 1) }

// Quote returns text as one PowerShell argument, in ASCII, so that it reads the same in any encoding.
func Quote(text string) string {
	var quoted strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit == '\'':
			quoted.WriteString("''")
		case unit < ' ' || unit > '~':
			fmt.Fprintf(&quoted, "'+[char]%d+'", unit)
		default:
			quoted.WriteByte(byte(unit))
		}
	}
	return "('" + quoted.String() + "')"
}
