package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"time"

	"rein/internal/paths"
)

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
	file, made, err := openToAppend(DayFile(stateDir, DayOf(r.At.Time)))
	if err == nil {
		err = errors.Join(appendLine(file.File, line.Bytes()), file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the journal: %w", err)
	}
	saveTexts(stateDir, &r.Facts)
	if made && OnNewDay != nil {
		OnNewDay()
	}
	return nil
}

// appendLine takes a line with a newline at both ends. It writes the first
// only if a failed write has left the file in the middle of a line.
func appendLine(file *os.File, line []byte) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() { // a pipe would hang the shell, and a device lose the record
		return fmt.Errorf("%s is not a regular file; move it away", file.Name())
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

// Probe does what writing a record would, and leaves no record.
func Probe(stateDir string) error {
	if stateDir == "" {
		return paths.ErrNoHome
	}
	folder := Dir(stateDir)
	if err := os.MkdirAll(folder, paths.FolderMode); err != nil {
		return err
	}
	if file, err := os.OpenFile(DayFile(stateDir, DayOf(time.Now())), os.O_RDWR|os.O_APPEND, 0); err == nil {
		file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	probe, err := os.CreateTemp(folder, ".probe")
	if err != nil {
		return err
	}
	_, err = probe.WriteString("\n")
	return errors.Join(err, probe.Close(), os.Remove(probe.Name()))
}
