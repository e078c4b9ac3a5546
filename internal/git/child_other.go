//go:build !unix

package git

import "os/exec"

func leash(*exec.Cmd) {}
