package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/urfave/cli/v2"

	"rein/analyze"
	"rein/reports"
)

func init() {
	register(&cli.Command{
		Name:        "serve",
		Usage:       "browse the report, with every call and each run's diffs",
		ArgsUsage:   "[FILE...]",
		Description: "It prints an address with a secret in it. Without that, any user of this machine can read the totals, the pairs and the ledger.",
		Flags:       []cli.Flag{&cli.StringFlag{Name: "addr", Value: "127.0.0.1:7346", Usage: "listen on the loopback address `HOST:PORT`"}},
		Action:      runServe,
	})
}

func runServe(c *cli.Context) error {
	logs, err := logsOf(c)
	switch {
	case err != nil:
		return err
	case !reports.IsLoopback(c.String("addr")):
		return fmt.Errorf("%q is not a loopback address; try --addr 127.0.0.1:7346", c.String("addr"))
	case !logs.Repeatable():
		return errors.New("each log must be a file that exists")
	}
	// A file that is no log is better told here than to each request.
	if err := reading(c, logs, func(logs analyze.Logs) (analyze.Tally, error) {
		return logs.Read(func(*analyze.Entry) error { return nil })
	}); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.String("addr"))
	if err != nil {
		return fmt.Errorf("%w; choose another port with --addr, or 127.0.0.1:0 for any", err)
	}
	server := &reports.Server{Logs: logs, Secret: rand.Text(), Machine: func() reports.Machine { return machineOf(logs) }}
	fmt.Fprintf(c.App.Writer, "Serving http://%s/ until Ctrl-C.\nFor your commands, runs and diffs, open this address, and keep it to yourself:\n\n  http://%[1]s/%s/\n",
		listener.Addr(), server.Secret)
	return (&http.Server{Handler: server, ReadTimeout: 30 * time.Second}).Serve(listener)
}
