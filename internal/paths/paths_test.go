//go:build unix

package paths

import (
	"strings"
	"testing"
)

func TestEnvironLeadsToTheSameFiles(t *testing.T) {
	set := func(env ...string) {
		for _, pair := range env {
			name, value, _ := strings.Cut(pair, "=")
			t.Setenv(name, value)
		}
	}
	for _, env := range []string{"HOME=/h", "REIN_HOME=/r", "REIN_HOME=r", "HOME=/h XDG_CONFIG_HOME=/c", "XDG_CONFIG_HOME=/x XDG_STATE_HOME=/x", "XDG_STATE_HOME=/s"} {
		set("HOME=", "REIN_HOME=", "XDG_CONFIG_HOME=", "XDG_STATE_HOME=")
		set(strings.Fields(env)...)
		want := Find()
		t.Chdir(t.TempDir())
		set("REIN_HOME=/other", "XDG_CONFIG_HOME=/other", "XDG_STATE_HOME=/other")
		if set(want.Environ()...); Find() != want {
			t.Errorf("with %s: got %+v, want %+v", env, Find(), want)
		}
	}
}
