package ledger

import "encoding/json"

// PluginFields returns the record with only the fields of dsh-task-capsule's ledger. They name no folder or file.
func (r *Run) PluginFields() *Run {
	if r.written != "" {
		return r
	}
	type plain Run
	// The outer fields hide those of the same name.
	text, _ := json.Marshal(struct { // it holds only text and numbers
		*plain
		Folder       struct{} `json:"folder,omitzero"`
		Stops        struct{} `json:"stops,omitzero"`
		Refusals     struct{} `json:"refusals,omitzero"`
		ChangedFiles struct{} `json:"changedFiles,omitzero"`
	}{plain: (*plain)(r)})
	less := *r
	less.written = string(text)
	return &less
}
