package main

import (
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
		Usage:       "serve the report and the ledger to this machine, read-only",
		ArgsUsage:   "[FILE...]",
		Description: "There is no password: while it runs, any user of this machine can read the report.",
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
	fmt.Fprintf(c.App.Writer, "Serving http://%s/ until Ctrl-C.\n", listener.Addr())
	return (&http.Server{Handler: reports.Handler(logs), ReadTimeout: 30 * time.Second}).Serve(listener)
}
