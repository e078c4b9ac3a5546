// Package detach starts rein apart from the hook, for work that no host or shell should wait for.
package detach

import (
	"os"
	"os/exec"

	"rein/internal/paths"
)

// Rein starts the rein that lies beside this executable, and does not wait for it. The child has none of the hook's
// pipes and no terminal, and outlives the hook. It must read its input first, which may not fit in a pipe.
func Rein(dirs paths.Dirs, input []byte, args ...string) error {
	program, err := paths.Rein()
	if err != nil {
		return err
	}
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer writer.Close()
	attributes := &os.ProcAttr{Env: environ(dirs), Files: []*os.File{reader, null, null}}
	if info, err := os.Stat(dirs.State); err == nil && info.IsDir() {
		attributes.Dir = dirs.State
	}
	child, err := start(program, append([]string{program}, args...), attributes)
	_ = reader.Close() // the child has its own
	if err != nil {
		return err
	}
	go func() { _, _ = child.Wait() }() // a resident hook must not leave a zombie
	if len(input) > 0 {
		_, err = writer.Write(input)
	}
	return err
}

// environ is the hook's environment, with rein's folders as the hook found them.
func environ(dirs paths.Dirs) []string {
	return (&exec.Cmd{Env: append(os.Environ(), dirs.Environ()...)}).Environ() // it keeps the last of each name
}
