package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rein/internal/paths"
)

// maxNotices is how many of the configuration's problems a message spells out.
const maxNotices = 4

// replyWithNotices words a ruling, and tells the user what is wrong with the configuration, once in a session.
// A host that shows no message of a hook's gets the text with its first ask or refusal.
func (s *session) replyWithNotices(e *event, r ruling) string {
	showsMessages := e.from.showsMessages
	if len(s.notices) == 0 || e.kind != beforeTool || !showsMessages && !r.Verdict.Stops() || !s.firstTelling() {
		return e.reply(r)
	}
	if !showsMessages {
		r.Reason += " The user should also know of a problem in rein's configuration: " + summary(s.notices, " ")
		return e.reply(r)
	}
	message := `{"systemMessage":` + quote("rein: "+summary(s.notices, "\nrein: "))
	if fields := strings.TrimPrefix(e.reply(r), "{"); len(fields) > len("}") {
		return message + "," + fields
	}
	return message + "}"
}

// firstTelling reports whether the session has not been told these very notices. One that can remember nothing never has.
func (s *session) firstTelling() bool {
	if s.folder == "" {
		return true
	}
	marker, err := os.OpenFile(filepath.Join(s.folder, "told-"+digest(strings.Join(s.notices, "\n"))), os.O_CREATE|os.O_EXCL, paths.FileMode)
	if err == nil {
		_ = marker.Close() // nothing was written
	}
	return !errors.Is(err, fs.ErrExist)
}

func summary(notices []string, separator string) string {
	text := strings.Join(notices[:min(len(notices), maxNotices)], "."+separator) + "."
	if more := len(notices) - maxNotices; more > 0 {
		text += fmt.Sprintf("%s`rein config` lists %d more.", separator, more)
	}
	return text
}
