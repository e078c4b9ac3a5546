//go:build unix

package prompt

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// terminal is the controlling terminal in raw mode, where Ctrl-C and Ctrl-Z are keys like any other.
type terminal struct {
	fd      int
	before  *term.State
	signals chan os.Signal
}

// Foreground opens the controlling terminal for writing. It returns nil if there is none, or if reading it would stop this process.
func Foreground() *os.File {
	tty, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	if err != nil {
		return nil
	}
	own, _ := unix.Getpgid(0) // it cannot fail for this process
	if group, err := unix.IoctlGetInt(int(tty.Fd()), unix.TIOCGPGRP); err != nil || group != own {
		tty.Close()
		return nil
	}
	return tty
}

func openTerminal() (*terminal, error) {
	fd, err := unix.Open("/dev/tty", unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	// A hang-up must end the question with a record and a restored terminal, not end the process.
	t := &terminal{fd: fd, signals: make(chan os.Signal, 1)}
	signal.Notify(t.signals, unix.SIGHUP, unix.SIGTERM, unix.SIGINT, unix.SIGQUIT)
	if t.before, err = term.MakeRaw(fd); err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	return t, nil
}

func (t *terminal) close() {
	_ = term.Restore(t.fd, t.before) // it fails only if the terminal is gone
	_ = unix.Close(t.fd)
}

func (t *terminal) print(text string) {
	_, _ = t.Write([]byte(strings.ReplaceAll(text, "\n", "\r\n"))) // the read that follows reports it
}

// Write implements io.Writer.
func (t *terminal) Write(text []byte) (int, error) {
	for rest := text; len(rest) > 0; {
		n, err := unix.Write(t.fd, rest)
		if err != nil && !errors.Is(err, unix.EINTR) {
			return len(text) - len(rest), err
		}
		rest = rest[max(n, 0):]
	}
	return len(text), nil
}

// discardInput drops what was typed ahead, and waits for someone who is still typing to stop.
func (t *terminal) discardInput() {
	quiet := 100 * time.Millisecond
	for t.ready(quiet) {
		if _, err := t.Read(make([]byte, 4096)); err != nil {
			return
		}
		quiet = 400 * time.Millisecond
	}
}

// readLine shows a prompt and lets a line be edited. What arrived with its Enter is dropped.
func (t *terminal) readLine(prompt string) (string, error) {
	line, err := term.NewTerminal(t, prompt).ReadLine()
	if errors.Is(err, term.ErrPasteIndicator) {
		return "", nil
	}
	return line, err
}

// Read waits for keys. A signal ends the input.
func (t *terminal) Read(keys []byte) (int, error) {
	for !t.ready(250 * time.Millisecond) {
		if len(t.signals) > 0 {
			return 0, io.EOF
		}
	}
	n, err := unix.Read(t.fd, keys)
	if n <= 0 {
		return 0, errors.Join(io.EOF, err)
	}
	return n, nil
}

// ready uses select, because poll does not work on macOS's terminals.
func (t *terminal) ready(limit time.Duration) bool {
	for {
		var set unix.FdSet
		set.Set(t.fd)
		timeout := unix.NsecToTimeval(limit.Nanoseconds())
		if n, err := unix.Select(t.fd+1, &set, nil, nil, &timeout); !errors.Is(err, unix.EINTR) {
			return n != 0
		}
	}
}
