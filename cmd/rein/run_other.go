//go:build !unix

package main

import (
	"os"
	"os/exec"
	"os/signal"
)

// runRelaying runs a program. The console sends Ctrl-C to it as well.
func runRelaying(program *exec.Cmd) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	return program.Run()
}

func dieLike(state *os.ProcessState) int { return state.ExitCode() }
