//go:build unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"rein/hook/prompt"
)

// runRelaying runs a program, and hands on the signals that are meant for it.
func runRelaying(program *exec.Cmd) error {
	signals := make(chan os.Signal, 8)
	for _, s := range []os.Signal{unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2} {
		if !signal.Ignored(s) { // what nohup ignores stays ignored
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	if err := program.Start(); err != nil {
		return err
	}
	go func() {
		for s := range signals {
			// The terminal sends its keys to the whole foreground, and a second Ctrl-C means more than one.
			if s != unix.SIGINT && s != unix.SIGQUIT || !inForeground() {
				_ = program.Process.Signal(s) // it may have ended
			}
		}
	}()
	return program.Wait()
}

func inForeground() bool {
	tty := prompt.Foreground()
	if tty != nil {
		tty.Close()
	}
	return tty != nil
}

// dieLike ends this process by the signal that ended the program, so that a shell's loop stops on Ctrl-C.
// Go answers most signals with a stack dump, so for those it returns the status that a shell would give.
func dieLike(state *os.ProcessState) int {
	status, _ := state.Sys().(syscall.WaitStatus)
	switch s := status.Signal(); s {
	case unix.SIGHUP, unix.SIGINT, unix.SIGTERM, unix.SIGKILL:
		if unix.Kill(os.Getpid(), s) == nil {
			time.Sleep(time.Second) // another thread takes the signal
		}
	}
	return 128 + int(status.Signal())
}
