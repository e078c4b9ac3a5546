package prompt

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/windows"
)

// Foreground finds no terminal on Windows, which does not say whether anybody can see a console.
func Foreground() *os.File { return nil }

// terminal is the console, which edits and echoes a line by itself.
type terminal struct {
	in, out         *os.File
	inMode, outMode uint32
	signals         chan os.Signal
}

func handle(file *os.File) windows.Handle { return windows.Handle(file.Fd()) }

func openTerminal() (*terminal, error) {
	in, errIn := os.OpenFile("CONIN$", os.O_RDWR, 0)
	out, errOut := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	t := &terminal{in: in, out: out, signals: make(chan os.Signal, 1)}
	err := errors.Join(errIn, errOut, windows.GetConsoleMode(handle(in), &t.inMode), windows.GetConsoleMode(handle(out), &t.outMode))
	if err == nil {
		err = windows.SetConsoleMode(handle(in), windows.ENABLE_LINE_INPUT|windows.ENABLE_ECHO_INPUT|windows.ENABLE_PROCESSED_INPUT)
	}
	if err != nil {
		return nil, errors.Join(err, in.Close(), out.Close())
	}
	_ = windows.SetConsoleMode(handle(out), t.outMode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) // only the colours need it
	signal.Notify(t.signals, os.Interrupt)
	return t, nil
}

// close can fail only if the console is gone.
func (t *terminal) close() {
	signal.Stop(t.signals)
	_, _ = windows.SetConsoleMode(handle(t.in), t.inMode), windows.SetConsoleMode(handle(t.out), t.outMode)
	_ = t.out.Close()
	go t.in.Close() // it waits for a read that Ctrl-C has left behind
}

func (t *terminal) print(text string) {
	_, _ = t.out.WriteString(text) // the read that follows reports it
}

// discardInput drops what was typed ahead, and waits for someone who is still typing to stop.
func (t *terminal) discardInput() {
	for quiet := 100 * time.Millisecond; ; quiet = 400 * time.Millisecond {
		time.Sleep(quiet)
		var waiting uint32
		if windows.GetNumberOfConsoleInputEvents(handle(t.in), &waiting) != nil || waiting == 0 || windows.FlushConsoleInputBuffer(handle(t.in)) != nil {
			return
		}
	}
}

// readLine shows a prompt and reads a line. Ctrl-C ends the input.
func (t *terminal) readLine(prompt string) (string, error) {
	t.print(prompt)
	entered := make(chan string, 1)
	go func() {
		defer close(entered)
		if line, err := bufio.NewReader(t.in).ReadString('\n'); err == nil {
			entered <- line
		}
	}()
	select {
	case line, whole := <-entered:
		if whole {
			return line, nil
		}
	case <-t.signals:
	}
	return "", io.EOF
}
