package source

import (
	"strings"
	"testing"
)

func TestNeededOptions(t *testing.T) {
	for condition, want := range map[string]string{
		`flag("-a", "-b")`: "-a -b", `len(args) > 0 && flag("-a")`: "-a", `flag("-a") || any(leading("-c"), # == "")`: "-a -c",
		`value("-m") in ["x", "y"]`: "-m", `value("-m") == "x"`: "-m",
		`!flag("-a")`: "", `flag("-a") || piped`: "", `value("-m") in ["", "x"]`: "", `value("-m") == ""`: "", `value("-m") not in ["x"]`: "",
		`all(values("-c"), # == "")`: "", `flag(arg(0))`: "", `piped ? flag("-a") : true`: "", ``: "",
	} {
		if got := strings.Join(neededOptions(condition), " "); got != want {
			t.Errorf("%s needs %q, want %q", condition, got, want)
		}
	}
}
