package paths

import (
	"os"
	"path/filepath"
	"runtime"
)

// Rein returns the path of the rein that lies beside this executable, to which the hook leaves its heavy work.
func Rein() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", err
	}
	program := filepath.Join(filepath.Dir(self), "rein")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	return program, nil
}
