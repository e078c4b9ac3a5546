package agent

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"rein/hook/facts"
	"rein/internal/paths"
)

// session is what is fixed at an agent session's first event.
type session struct {
	// Workspace does not follow the agent, or a cd would make any folder its own.
	Workspace string `json:"workspace"`
	// start is the time of the session's file, which is on the same clock as the folders that it is compared with.
	start time.Time
}

// openSession reads a session's file, or makes it. Without one, each call stands alone.
func openSession(dirs paths.Dirs, event *event) session {
	// The host chooses the id, so it is never used as a path.
	sum := sha256.Sum256([]byte(event.host + "\x00" + event.session))
	name := filepath.Join(dirs.State, "sessions", hex.EncodeToString(sum[:16])+".json")
	stored := dirs.State != "" && event.session != ""
	var s session
	if data, err := os.ReadFile(name); !stored || err != nil || json.Unmarshal(data, &s) != nil {
		s = session{Workspace: facts.Workspace(event.cwd, dirs.Home)}
		if !stored || s.save(name) != nil {
			return s
		}
	}
	if info, err := os.Stat(name); err == nil {
		s.start = info.ModTime()
	}
	return s
}

func (s *session) save(name string) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return paths.Replace(name, data)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}
