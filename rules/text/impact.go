package text

import "strings"

// Impact is the most that some statements for a database can do. The values are in rising order.
type Impact int

// The impacts.
const (
	Empty    Impact = iota // no statement
	Reads                  // nothing changes
	Changes                // a bounded change, or something that cannot be read
	Disrupts               // changes access or settings, or stops the server or its clients
	Destroys               // drops something, or deletes or overwrites every row
)

func (i Impact) String() string {
	return [...]string{"none", "read", "change", "disrupt", "destroy"}[i]
}

// among reports whether word is in a list that has a space after each entry and before the first.
func among(word, list string) bool {
	return word != "" && len(word) < len(list) && strings.Contains(list, " "+word+" ")
}
