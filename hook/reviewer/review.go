package reviewer

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"time"

	"rein/internal/paths"
	"rein/internal/plain"
	"rein/rules/schema"
)

const (
	// DefaultWait bounds a review whose caller set no deadline.
	DefaultWait = 25 * time.Second
	// grace lets `rein review` report its own time-out, with its count of attempts, before it is killed.
	grace = 100 * time.Millisecond
)

// Review puts a question to the configured model, through the rein that lies beside this executable.
// It returns when ctx ends at the latest.
func Review(ctx context.Context, config *schema.Classifier, q Question) Answer {
	program, err := paths.Rein()
	if err != nil {
		return notStarted(err)
	}
	return run(ctx, program, config, q)
}

func run(ctx context.Context, program string, config *schema.Classifier, q Question) Answer {
	if config == nil {
		return Answer{Fault: ConfigFault, FaultText: "no reviewer is configured; set classifier in config.yaml"}
	}
	deadline, set := ctx.Deadline()
	if !set {
		deadline = time.Now().Add(DefaultWait)
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	call, err := json.Marshal(Call{Config: *config, Question: q, Wait: time.Until(deadline) - grace})
	if err != nil {
		return notStarted(err)
	}
	child := exec.CommandContext(ctx, program, "review")
	child.Stdin, child.WaitDelay = bytes.NewReader(call), time.Second
	output, err := child.Output()
	var answer Answer
	switch {
	case err == nil && json.Unmarshal(output, &answer) == nil && (answer.Decision == "") != (answer.Fault == ""):
		return answer
	case ctx.Err() != nil:
		return Answer{Fault: TimedOut, FaultText: "the reviewer did not answer in time"}
	case child.Process == nil:
		return notStarted(err)
	}
	return Answer{Fault: PassingFault, FaultText: "`rein review` ended without an answer; try `rein review --test`"}
}

func notStarted(err error) Answer {
	return Answer{
		Fault:     ConfigFault,
		FaultText: "could not start the reviewer (" + plain.Line(err.Error()) + "); keep rein and rein-hook in one folder",
	}
}
