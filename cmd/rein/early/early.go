// Package early answers `rein init bash` before the other packages of rein start up, which takes them longer than all
// else that a new shell waits for.
//
// Go starts a package once its imports have started, and nearly every other waits for unicode, which comes late. So
// this one must import nothing that leads there, such as strings or fmt. Where anything is unusual it leaves the call
// to the command itself.
package early

import (
	"os"
	"runtime"

	"rein/shims/bash"
)

func init() {
	if len(os.Args) != 3 || os.Args[1] != "init" || os.Args[2] != "bash" || runtime.GOOS == "windows" {
		return
	}
	hook := ownFolder() + "rein-hook"
	if hook[0] != '/' || !isProgram(hook) {
		return
	}
	if _, err := os.Stdout.WriteString(bash.Script(hook)); err == nil {
		os.Exit(0)
	}
}

// ownFolder ends in a slash. It prefers the folder on PATH, where rein may be a symlink that outlasts an upgrade.
func ownFolder() string {
	self, _ := os.Executable() // without it there is no folder
	for path := os.Getenv("PATH") + ":"; path != ""; {
		end := 0
		for path[end] != ':' {
			end++
		}
		folder := path[:end]
		if folder != "" && folder[end-1] != '/' {
			folder += "/"
		}
		if path = path[end+1:]; isProgram(folder + "rein") {
			if sameFile(folder+"rein", self) {
				return folder
			}
			break
		}
	}
	for self != "" && self[len(self)-1] != '/' {
		self = self[:len(self)-1]
	}
	return self
}

func isProgram(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
