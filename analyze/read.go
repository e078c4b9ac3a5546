// Package analyze reads logs of decisions, and answers questions about them.
//
// A log is streamed a line at a time, so its size does not matter. A bad line
// never costs the records around it: it is counted, and reading goes on.
package analyze

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rein/internal/journal"
)

const maxLineBytes = 4 << 20

// Entry is one record of a log.
type Entry struct {
	journal.Record
	// JSON is the record as it was written, with any fields that this version does not know.
	JSON []byte `json:"-"`
}

// Reader reads logs, and counts what it meets in all of them.
type Reader struct {
	// Visit is called for each record, in the order written. It may keep the entry.
	Visit func(*Entry) error

	Records int
	// Bad counts the lines that are no record, and Long those that were too long to read.
	Bad, Long Skips
}

// Skips counts lines that were left out.
type Skips struct {
	Count int
	// First says where the first is, and what is wrong with it.
	First string
}

func (s *Skips) add(more Skips) {
	s.Count, s.First = s.Count+more.Count, cmp.Or(s.First, more.First)
}

func oneSkip(path string, line int, why string) Skips {
	return Skips{Count: 1, First: fmt.Sprintf("%s:%d: %s", path, line, why)}
}

// Skipped returns the number of lines that were left out.
func (r *Reader) Skipped() int { return r.Bad.Count + r.Long.Count }

// ReadJournal reads rein's own journal, oldest day first. One that does not exist yet is empty.
func (r *Reader) ReadJournal(stateDir string) error {
	dir := journal.Dir(stateDir)
	days, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read the journal: %w", err)
	}
	for _, day := range days {
		if filepath.Ext(day.Name()) != ".jsonl" {
			continue
		}
		if err := r.readFile(filepath.Join(dir, day.Name())); err != nil {
			return err
		}
	}
	return nil
}

// ReadFile reads a log that the user named. A file with text but no record is an error.
func (r *Reader) ReadFile(path string) error {
	file := Reader{Visit: r.Visit}
	if err := file.readFile(path); err != nil {
		return err
	}
	if file.Records == 0 && file.Skipped() > 0 {
		return fmt.Errorf("%s is not a journal, which has one JSON record on each line (%s)", path, cmp.Or(file.Bad.First, file.Long.First))
	}
	r.Records += file.Records
	r.Bad.add(file.Bad)
	r.Long.add(file.Long)
	return nil
}

func (r *Reader) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot read the log: %w", err)
	}
	defer file.Close()

	lines := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), 64<<10)
	var line []byte
	for number := 1; ; number++ {
		line, err = readLine(lines, line[:0])
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("cannot read the log: %w", err)
		}
		if err := r.take(line, path, number); err != nil {
			return err
		}
		if err != nil {
			return nil
		}
	}
}

// readLine appends a line to buf, but stops keeping it once it is past the limit.
func readLine(lines *bufio.Reader, buf []byte) ([]byte, error) {
	for {
		part, more, err := lines.ReadLine()
		if len(buf) <= maxLineBytes {
			buf = append(buf, part...)
		}
		if !more {
			return buf, err
		}
	}
}

func (r *Reader) take(line []byte, path string, number int) error {
	if len(line) > maxLineBytes {
		r.Long.add(oneSkip(path, number, "the line is over 4 MiB"))
		return nil
	}
	// Joined files have byte order marks inside, and a crash can leave zeros where a record was to go.
	line = bytes.Trim(line, " \t\r\x00\ufeff")
	if len(line) == 0 {
		return nil
	}
	entry, err := parse(line)
	if err != nil {
		r.Bad.add(oneSkip(path, number, err.Error()))
		// If one process's write failed just as another's began, a whole record follows the torn one.
		start := bytes.LastIndex(line, []byte(`{"schemaVersion":`))
		if start <= 0 {
			return nil
		}
		if entry, _ = parse(line[start:]); entry == nil {
			return nil
		}
	}
	r.Records++
	return r.Visit(entry)
}

func parse(line []byte) (*Entry, error) {
	var entry Entry
	switch err := json.Unmarshal(line, &entry.Record); {
	case line[0] != '{':
		return nil, errors.New("not a JSON object")
	case err != nil:
		return nil, err
	case entry.At.IsZero() || entry.Event == "":
		return nil, errors.New("a record needs `at` and `event`")
	}
	entry.JSON = bytes.Clone(line)
	return &entry, nil
}
