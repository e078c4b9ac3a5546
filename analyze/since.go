package analyze

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var errNoTime = errors.New("write a date (2026-01-31), a time (2026-01-31T14:30, 14:30) or an age (30m, 2h, 7d)")

// ParseSince reads a date, a time or an age. What names no zone is in that of now.
// A spelling that has two readings is an error.
func ParseSince(text string, now time.Time) (time.Time, error) {
	text = strings.Join(strings.Fields(text), " ")
	year, month, day := now.Date()
	switch strings.ToLower(text) {
	case "":
		return time.Time{}, errNoTime
	case "today":
		return time.Date(year, month, day, 0, 0, 0, 0, now.Location()), nil
	case "yesterday":
		return time.Date(year, month, day-1, 0, 0, 0, 0, now.Location()), nil
	}
	if number, err := strconv.ParseUint(text, 10, 63); err == nil {
		if len(text) == len("1767225600000") {
			return time.UnixMilli(int64(number)), nil
		}
		return time.Time{}, fmt.Errorf("a number needs a unit; %w", errNoTime)
	}
	if age := strings.TrimSuffix(text, " ago"); regexp.MustCompile(`^(` + agePart + `)+$`).MatchString(age) {
		if duration, err := parseAge(age); !errors.Is(err, errNoTime) {
			return now.Add(-duration), err
		}
	}
	for _, date := range []string{"", now.Format("2006-01-02 ")} {
		if at, ok := parseTime(date+text, now.Location(), "2006-1-2", "2006/1/2", "2006.1.2",
			"2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006", "Jan 2, 2006", "January 2, 2006"); ok {
			return at, nil
		}
	}
	dayFirst, isDayFirst := parseTime(text, now.Location(), "2/1/2006", "2.1.2006", "2-1-2006")
	monthFirst, isMonthFirst := parseTime(text, now.Location(), "1/2/2006", "1.2.2006", "1-2-2006")
	switch {
	case isDayFirst && isMonthFirst && !dayFirst.Equal(monthFirst):
		return time.Time{}, fmt.Errorf("day and month could be either way round; write %s or %s",
			dayFirst.Format(time.DateOnly), monthFirst.Format(time.DateOnly))
	case isDayFirst:
		return dayFirst, nil
	case isMonthFirst:
		return monthFirst, nil
	}
	return time.Time{}, errNoTime
}

const agePart = `(\d+(?:\.\d+)?) ?([A-Za-z]+) ?`

func parseAge(text string) (time.Duration, error) {
	var age float64
	for _, part := range regexp.MustCompile(agePart).FindAllStringSubmatch(text, -1) {
		if part[2] == "M" {
			return 0, errors.New("the unit M could be minutes or months; write m for minutes, or give days, as in 30d")
		}
		var unit time.Duration
		switch strings.ToLower(part[2]) {
		case "s", "sec", "secs", "second", "seconds":
			unit = time.Second
		case "m", "min", "mins", "minute", "minutes":
			unit = time.Minute
		case "h", "hr", "hrs", "hour", "hours":
			unit = time.Hour
		case "d", "day", "days":
			unit = 24 * time.Hour
		case "w", "week", "weeks":
			unit = 7 * 24 * time.Hour
		case "mo", "month", "months", "y", "year", "years":
			return 0, errors.New("months and years vary in length; give days, as in 30d, or a date")
		default:
			return 0, errNoTime
		}
		count, err := strconv.ParseFloat(part[1], 64)
		if err != nil {
			return 0, errNoTime
		}
		age += count * float64(unit)
	}
	return time.Duration(min(age, math.MaxInt64/2)), nil
}

// parseTime tries each date layout with each spelling of the clock and the zone.
// Zone names other than UTC are left out: CST alone has three meanings.
func parseTime(text string, local *time.Location, dates ...string) (time.Time, bool) {
	text = strings.ToUpper(text)
	if rest, ok := strings.CutSuffix(text, "UTC"); ok {
		text, local = strings.TrimSpace(rest), time.UTC
	}
	for _, date := range dates {
		for _, clock := range []string{"", "T15:04", "T15:04:05", " 15:04", " 15:04:05", " 3:04PM", " 3:04 PM", " 3PM"} {
			for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700"} {
				if clock == "" && zone != "" {
					break
				}
				if at, err := time.ParseInLocation(date+clock+zone, text, local); err == nil {
					return at, true
				}
			}
		}
	}
	return time.Time{}, false
}
