package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"rein/hook/auto"
	"rein/internal/paths"
	"rein/internal/plain"
	"rein/rules"
)

const statusSessions = 5

func init() {
	register(&cli.Command{
		Name:        "status",
		Usage:       "show the review mode, the breaker and the reviewer's latency",
		Description: "Shows this workspace's five most recent agent sessions that have not ended.",
		Flags:       []cli.Flag{sessionFlag(), &cli.BoolFlag{Name: "json", Usage: "print one JSON object", DisableDefaultText: true}},
		Action:      runStatus,
	})
}

type autoStatus struct {
	// Mode is that of a session with none of its own.
	Mode     rules.ReviewMode `json:"mode"`
	Reviewer struct {
		Configured bool   `json:"configured"`
		Model      string `json:"model,omitempty"`
	} `json:"reviewer"`
	Learning bool            `json:"learning"`
	Latency  auto.Latency    `json:"latency"`
	Sessions []sessionStatus `json:"sessions"`
}

type sessionStatus struct {
	agentSession
	Mode    rules.ReviewMode `json:"mode"`
	Breaker auto.Breaker     `json:"breaker"`
	Tripped bool             `json:"tripped"`
}

func runStatus(c *cli.Context) error {
	if c.Args().Present() {
		return errors.New("`rein status` takes no arguments; name a session with --session ID")
	}
	dirs := paths.Find()
	sessions, err := recentSessions(dirs)
	if err != nil {
		return err
	}
	workspace := workspaceHere(dirs)
	if c.IsSet("session") {
		named, err := namedSession(sessions, c.String("session"))
		if err != nil {
			return err
		}
		sessions, workspace = []agentSession{named}, named.Workspace
	} else {
		sessions = liveSessions(sessions, workspace)
	}
	status, err := gatherStatus(dirs, policyIn(dirs, workspace), sessions[:min(len(sessions), statusSessions)])
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return verbatimJSON(c.App.Writer).Encode(status)
	}
	status.print()
	return nil
}

func gatherStatus(dirs paths.Dirs, policy *rules.Policy, sessions []agentSession) (*autoStatus, error) {
	latency, err := auto.ReadLatency(dirs)
	if err != nil {
		return nil, err
	}
	status := &autoStatus{Mode: policy.Mode(""), Learning: policy.Review.Learning, Latency: latency, Sessions: []sessionStatus{}}
	if policy.Classifier != nil {
		status.Reviewer.Configured, status.Reviewer.Model = true, policy.Classifier.Model
	}
	for _, session := range sessions {
		mode, breaker, err := session.open(dirs).Status(policy)
		if err != nil {
			return nil, err
		}
		status.Sessions = append(status.Sessions, sessionStatus{session, mode, breaker, breaker.Tripped(policy)})
	}
	return status, nil
}

func (s *autoStatus) print() {
	reviewer, learning, latency := "not configured", "off", "no settled calls"
	if s.Reviewer.Configured {
		reviewer = plain.Line(s.Reviewer.Model)
	}
	if s.Learning {
		learning = "on"
	}
	if l := s.Latency; l.Settled > 0 {
		latency = fmt.Sprintf("%d settled: min %d ms, mean %d ms, max %d ms", l.Settled, l.MinMs, l.MeanMs, l.MaxMs)
	}
	fmt.Printf("default mode  %s\nreviewer      %s\nlatency       %s; %d aborted\nlearning      %s\n",
		s.Mode, reviewer, latency, s.Latency.Aborted, learning)
	if len(s.Sessions) == 0 {
		fmt.Println("\nNo agent session is open in this workspace, so no breaker is tripped here.")
	}
	for _, session := range s.Sessions {
		breaker := "not tripped"
		if session.Tripped {
			breaker = "tripped until a human decides a call"
		}
		fmt.Printf("\nsession       %s\nmode          %s\nbreaker       %s (denials: %d in a row, %d in all)\n",
			session.agentSession, session.Mode, breaker, session.Breaker.Consecutive, session.Breaker.Total)
	}
}
