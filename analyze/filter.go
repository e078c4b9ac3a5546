package analyze

import "time"

// Filter selects the records that match all of its fields. An empty field matches any.
type Filter struct {
	Tool, Session, Source string
	// Since is inclusive.
	Since time.Time
}

// Match reports whether the entry is selected.
func (f *Filter) Match(e *Entry) bool {
	return (f.Tool == "" || f.Tool == e.Tool) &&
		(f.Session == "" || f.Session == e.SessionID) &&
		(f.Source == "" || f.Source == e.Source) &&
		!e.At.Before(f.Since)
}
