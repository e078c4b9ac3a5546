package agent

import "rein/hook/model"

type kind uint8

const (
	ignored kind = iota
	beforeTool
	afterTool
)

// event is what a host said, in no host's dialect.
type event struct {
	kind                      kind
	host, session, call, tool string
	cwd                       string
	// shell is set if the tool runs command.
	shell   model.Shell
	command string
}
