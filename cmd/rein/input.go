package main

import (
	"bufio"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// textReader drops a byte-order mark, and decodes UTF-16 if the mark says so.
func textReader(in io.Reader) *bufio.Reader {
	raw := bufio.NewReader(in)
	// The decoder waits for three bytes, which a coprocess whose first line is blank would never send.
	if first, err := raw.Peek(1); err == nil && first[0] == '\n' {
		return raw
	}
	return bufio.NewReader(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)))
}

// readBoundedLine returns the next line without its ending. Of a line past the limit, it keeps only enough to show that.
func readBoundedLine(r *bufio.Reader, limit int) ([]byte, error) {
	var line []byte
	for {
		part, more, err := r.ReadLine()
		if err != nil && (line == nil || !errors.Is(err, io.EOF)) {
			return nil, err
		}
		if len(line) <= limit {
			line = append(line, part...)
		}
		if !more {
			return line, nil
		}
	}
}
