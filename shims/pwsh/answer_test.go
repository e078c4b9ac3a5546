//go:build unix

package pwsh

import (
	"strings"
	"testing"
)

func TestEachAnswer(t *testing.T) {
	s := start(t)
	for _, typed := range []string{"yarn", "\r", "\x03"} {
		s.refuses("ni marker; ri victim -r\r", typed)
	}
	s.Type("ni marker; ri victim -r\r")
	s.Expect(question)
	s.Type("l\r")
	if listed := s.Expect(question); !strings.Contains(listed, "victim/work") {
		t.Errorf("the list is %q", listed)
	}
	s.Type("y\x7fn\r")
	s.Expect("rein: not run")
	s.Await(prompt)

	s.write(".config/rein/config.yaml", "categoryPolicy: {delete: ask}")
	for folder, answer := range map[string]string{"one": "a", "two": "s"} {
		s.write(folder+"/work", "first")
		s.Type("ri " + folder + " -r\r")
		s.Expect(question)
		s.Type(answer + "\r")
		s.Expect("takes it back")
		s.sync()
		s.exists(folder, false)
		s.write(folder+"/work", "second")
		s.Type("ri " + folder + " -r\r")
		s.sync()
		s.exists(folder, false)
		s.recorded("ri "+folder+" -r", "human-allow always-allow")
	}
	s.provesGuarded()

	s.Type("ri victim -r; $name = Read-Host ('na' + 'me')\r")
	s.Expect(question)
	s.Type("yes\r")
	s.Expect("name: ")
	s.Type("mine\r")
	s.Await(prompt)
	if got := s.ask("$name"); got != "mine" {
		t.Errorf("the command read %q", got)
	}
}
