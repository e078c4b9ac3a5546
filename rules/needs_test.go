package rules

import "testing"

func TestNeeds(t *testing.T) {
	for condition, want := range map[string]string{
		`flag("-a", "-b")`: "-a -b", `len(args) > 0 && flag("-a")`: "-a", `flag("-a") || any(leading("-c"), # == "")`: "-a -c",
		`value("-m") in ["x", "y"]`: "-m", `value("-m") == "x"`: "-m",
		`arg(0) == "x"`: "x", `arg(1) in ["x", "y"] and piped`: "x y", `"x" in args or "-y" in words`: "x -y",
		`arg(0) == ""`: "", `arg(0) != "x"`: "", `"x" not in args`: "", `"x y" in args`: "", `"x" in inputs`: "", `lower(arg(0)) == "x"`: "",
		`!flag("-a")`: "", `flag("-a") || piped`: "", `value("-m") in ["", "x"]`: "", `value("-m") == ""`: "", `value("-m") not in ["x"]`: "",
		`all(values("-c"), # == "")`: "", `flag(arg(0))`: "", `piped ? flag("-a") : true`: "", ``: "",
	} {
		if got := Needs(condition); got != want {
			t.Errorf("%s needs %q, want %q", condition, got, want)
		}
	}
}
