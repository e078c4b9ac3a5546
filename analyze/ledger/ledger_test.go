package ledger

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"rein/analyze"
	"rein/internal/journal"
)

// derive reads events written as "second event [cause or source]", and describes the runs, oldest first.
func derive(events string, now time.Duration) string {
	var b Builder
	for event := range strings.SplitSeq(events, ", ") {
		parts := append(strings.Fields(event), "")
		second, _ := strconv.ParseInt(parts[0], 10, 64)
		b.Add(&analyze.Entry{Format: analyze.Rein, Record: journal.Record{
			At: journal.Time{Time: time.Unix(second, 0)}, Event: journal.Event(parts[1]), Cause: parts[2], Source: parts[2],
			Host: "claude", SessionID: "s", Actor: "agent", Tool: "Bash", Timings: journal.Timings{WaitMillis: 500},
		}})
	}
	text := ""
	for _, run := range b.Finish(time.Unix(0, 0).Add(now)) {
		text = fmt.Sprintf("[%d-%d %s %v %d calls %d ms]", run.StartTime/1000, run.EndTime/1000, run.EndReason, run.Recovered, run.ToolCalls, run.ApprovalWaitMs) + text
	}
	return text
}

func TestRuns(t *testing.T) {
	for events, want := range map[string]string{
		"1 session-start, 2 prompt, 3 decision, 4 decision human-allow, 5 tool-result, 6 stop, 7 stop, 8 session-end": "[2-6 completed false 1 calls 500 ms]",
		"1 prompt, 2 stop error, 3 prompt, 4 stop odd":                                                                "[1-2 error false 0 calls 0 ms][3-4 unknown false 0 calls 0 ms]",
		"1 prompt, 2 decision, 9 prompt, 10 session-end":                                                              "[1-2 interrupted false 1 calls 0 ms][9-10 disposed false 0 calls 0 ms]",
		"1 prompt, 2 decision, 50 session-start resume":                                                               "[1-2 interrupted true 1 calls 0 ms]",
		"1 prompt, 2 decision, 3 session-start compact, 4 stop":                                                       "[1-4 completed false 1 calls 0 ms]",
		"1 prompt, 2 decision": "",
	} {
		if got := derive(events, time.Minute); got != want {
			t.Errorf("%s\n got %s\nwant %s", events, got, want)
		}
	}
}

func TestACrashedRunIsReportedOnceAtItsLastActivity(t *testing.T) {
	const want = "[1-2 interrupted true 1 calls 0 ms]"
	for _, events := range []string{"1 prompt, 2 decision", "1 prompt, 2 decision, 80000 stop"} {
		if got := derive(events, 24*time.Hour); got != want {
			t.Errorf("%s: %s", events, got)
		}
	}
}
