package analyze

import (
	"strings"
	"testing"
	"time"
)

var now = time.Date(2026, 3, 10, 12, 0, 0, 0, time.FixedZone("", 2*3600))

func TestParseSince(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-01-31T00:00:00+02:00": {"2026-01-31", " 2026-1-31 ", "2026/01/31", "31 jan 2026", "January 31, 2026", "31.01.2026", "1/31/2026"},
		"2026-01-31T14:30:00+02:00": {
			"2026-01-31T14:30", "2026-01-31 14:30:00", "2026-01-31t12:30:00.000z", "2026-01-31 12:30 UTC",
			"2026-01-31T07:30:00-05:00", "2026-01-31 13:30:00 +0100", "2026-01-31 2:30 pm", "1769862600000",
		},
		"2026-02-02T00:00:00+02:00": {"02/02/2026"},
		"2026-03-10T00:00:00+02:00": {"today"},
		"2026-03-09T00:00:00+02:00": {"Yesterday", "1d12h"},
		"2026-03-10T09:00:00+02:00": {"09:00", "9:00", "9am", "3h", "3H", "3 hours ago"},
		"2026-03-10T10:30:00+02:00": {"90m", "1.5h", "1h 30min", "5400s"},
		"2026-03-03T12:00:00+02:00": {"7d", "1w", "7 days"},
	} {
		for _, text := range spellings {
			at, err := ParseSince(text, now)
			if got := at.In(now.Location()).Format(time.RFC3339); err != nil || got != want {
				t.Errorf("%q: got %s, error %v; want %s", text, got, err, want)
			}
		}
	}
	if at, err := ParseSince("99999999999w", now); err != nil || at.Year() > 1970 {
		t.Errorf("a huge age gave %v, error %v", at, err)
	}
}

func TestParseSinceRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"01/02/2026":           "write 2026-02-01 or 2026-01-02",
		"1M":                   "minutes or months",
		"2 months":             "vary in length",
		"7":                    "needs a unit",
		"20260131":             "needs a unit",
		"":                     "write a date",
		"-2h":                  "write a date",
		"2026-02-30":           "write a date",
		"01/02/26":             "write a date",
		"2026-01-31 10:00 CST": "write a date",
		"3 parsecs":            "write a date",
	} {
		if at, err := ParseSince(text, now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, error %v; want %q", text, at, err, want)
		}
	}
}
