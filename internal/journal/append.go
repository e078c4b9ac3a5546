package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"rein/internal/paths"
)

// Dir returns the folder of the day files.
func Dir(stateDir string) string { return filepath.Join(stateDir, "decisions") }

// Append writes a redacted copy of r to the file of r's day. In r itself it sets
// SchemaVersion, and ID, At and Event if they are empty, and changes nothing else.
func Append(stateDir string, r *Record) error {
	if stateDir == "" {
		return paths.ErrNoHome
	}
	r.SchemaVersion = SchemaVersion
	if r.ID == "" {
		r.ID = fmt.Sprintf("%016x", rand.Uint64())
	}
	if r.At.IsZero() {
		r.At = Time{time.Now()}
	}
	if r.Event == "" {
		r.Event = Decision
	}

	line := bytes.NewBufferString("\n")
	encoder := json.NewEncoder(line)
	encoder.SetEscapeHTML(false) // so that grep finds && and >
	if err := encoder.Encode(Redacted(r)); err != nil {
		return fmt.Errorf("cannot encode the journal's record: %w", err)
	}
	path := filepath.Join(Dir(stateDir), r.At.UTC().Format(time.DateOnly)+".jsonl")
	if err := appendLine(path, line.Bytes()); err != nil {
		return fmt.Errorf("cannot write the journal: %w", err)
	}
	return nil
}

// appendLine takes a line with a newline at both ends. It writes the first
// only if a failed write has left the file in the middle of a line.
func appendLine(path string, line []byte) (err error) {
	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE
	file, err := os.OpenFile(path, flags, paths.FileMode)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), paths.FolderMode); err == nil {
			file, err = os.OpenFile(path, flags, paths.FileMode)
		}
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() { // a pipe would hang the shell, and a device lose the record
		return fmt.Errorf("%s is not a regular file; move it away", path)
	}
	last := []byte{'\n'}
	if info.Size() > 0 {
		if _, err := file.ReadAt(last, info.Size()-1); err != nil {
			return err
		}
	}
	if last[0] == '\n' {
		line = line[1:]
	}
	_, err = file.Write(line)
	return err
}
