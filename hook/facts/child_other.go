//go:build !unix

package facts

import "os/exec"

func leash(*exec.Cmd) {}
