package analyze

// Identity is what a record of the format Approval shares with its copy: history.jsonl and audit.jsonl both have
// each decision. It is empty for any other record.
func (e *Entry) Identity() string {
	if e.Format != Approval || e.ID == "" {
		return ""
	}
	return string(e.Event) + " " + e.ID + " " + e.At.String()
}

// The plugin cuts its two files long before they have this many records.
const maxCopies = 100_000

// Copies holds the identities that a reading has met lately.
type Copies map[string]bool

// Has reports whether a record was met before, and notes it.
func (c Copies) Has(e *Entry) bool {
	identity := e.Identity()
	if identity == "" {
		return false
	}
	met := c[identity]
	if len(c) >= maxCopies {
		clear(c)
	}
	c[identity] = true
	return met
}
