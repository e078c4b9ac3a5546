package text

import "testing"

func TestSedActs(t *testing.T) {
	for script, want := range map[string]bool{
		"": false, "1,5p": false, "s/a/b/g;$!d": false, `s|w|e\|w|2`: false, "/e/,+2{s/[/]/x/;p}": false, `\,x,d`: false,
		"3a\\\nwrite\\\neach": false, "y/ew/we/": false, ":w;N;bw": false,
		"e ls": true, "s/a/b/e": true, "s/a/b/w out": true, "/a/w out": true, "1r /etc/x": true, "p;W x": true,
		"3a text\nw out": true, "s/unclosed": true,
	} {
		if got := SedActs(script); got != want {
			t.Errorf("SedActs(%q) = %v", script, got)
		}
	}
}

func TestLoopback(t *testing.T) {
	for address, want := range map[string]bool{
		"localhost": true, "http://127.0.0.1:80/x": true, "http://[::1]:3000": true, "app.LOCALHOST:1": true, "u:p@localhost/": true,
		"localhost.example.com": false, "http://localhost@example.com": false, "http://example.com/localhost": false, "127.example.com": false,
	} {
		if got := Loopback(address); got != want {
			t.Errorf("Loopback(%q) = %v", address, got)
		}
	}
}
