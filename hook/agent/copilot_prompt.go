package agent

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// Copilot writes its transcript about 0.1 s after an event.
	transcriptWait = 2 * time.Second
	transcriptTail = 1 << 20
)

// copilotWrote reports whether a prompt is Copilot's own. No field says so: notifications and autopilot's reminder are
// known by their text, and a Stop hook's continuation by the transcript.
func copilotWrote(e *event, stamp string) bool {
	if strings.Contains(e.prompt, "<system_notification>") || strings.Contains(e.prompt, "You have not yet marked the task as complete") {
		return true
	}
	for line := range bytes.Lines(copilotTranscript(e.session, stamp)) {
		if !bytes.Contains(line, []byte(`"agentStop"`)) {
			continue
		}
		output := decode[object](line).object("data").object("output")
		if reason := strings.TrimSpace(output.text("reason")); output.text("decision") == "block" && reason != "" && strings.Contains(e.prompt, reason) {
			return true
		}
	}
	return false
}

// copilotTranscript returns the end of a session's transcript, once that has reached the event with the timestamp.
func copilotTranscript(session, stamp string) []byte {
	home, _ := os.UserHomeDir() // without one, no folder is found
	folder := filepath.Join(cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot")), "session-state", filepath.Base(session))
	at, err := time.Parse(time.RFC3339, stamp)
	if _, missing := os.Stat(folder); err != nil || missing != nil {
		return nil
	}
	mark := []byte(`"timestamp":` + strconv.FormatInt(at.UnixMilli(), 10))
	for deadline := time.Now().Add(transcriptWait); ; time.Sleep(20 * time.Millisecond) {
		if tail := tailOf(filepath.Join(folder, "events.jsonl")); bytes.Contains(tail, mark) || time.Now().After(deadline) {
			return tail
		}
	}
}

func tailOf(name string) []byte {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = file.Seek(-transcriptTail, io.SeekEnd) // a shorter file is read from its start
	tail, _ := io.ReadAll(io.LimitReader(file, transcriptTail))
	return tail
}
