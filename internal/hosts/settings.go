package hosts

import "strings"

// Settings says how a host is made to call the hook. Package install does the writing.
type Settings struct {
	// Name is the host's name in rein, and Title its own.
	Name, Title string
	// File is the user's settings, from the home. MovedBy moves a folder on the way to it; its Usual is "" for the home.
	File    string
	MovedBy Mover
	// Project is a project's settings, from its root. It is empty if the host reads none.
	Project string
	// Hooks is the shape of the file, if that is JSON which rein shares with the user.
	Hooks *HookFile
	// IgnoresLinks and RejectsBOM say which files the host skips.
	IgnoresLinks, RejectsBOM bool

	// Installed and Uninstalled tell the user what follows from a change.
	Installed, Uninstalled string
	// Silent is set for a host that needs a step by the user. It says why the hook may never have been called.
	Silent string
	// Unrecorded says what to do when the host keeps the hook from writing.
	Unrecorded string
	// Flaw says why the version of the host that last ran cannot be fully guarded, or returns "". It may be nil.
	// It is given the folder of File.
	Flaw func(folder string) string
}

// FileMark stands in Installed for the path of the file, as a quoted string.
const FileMark = "{file}"

// SessionsKeepIt is the usual Uninstalled.
const SessionsKeepIt = "Sessions that are open may go on calling the hook until they end."

// HookFile is the shape of a file of hooks: {"hooks": {EVENT: [Entry, …]}}.
type HookFile struct {
	Events []string
	// Newer lists those of Events that settings without --host lack.
	Newer []string
	Entry func(event, command string) Entry
	// Comments says that the host accepts them, and Versioned that it wants "version": 1.
	Comments, Versioned bool
}

// Entry is a hook, or a group of them.
type Entry struct {
	Matcher string  `json:"matcher,omitempty"`
	Hooks   []Entry `json:"hooks,omitempty"`
	Name    string  `json:"name,omitempty"`
	Type    string  `json:"type,omitempty"`
	Command string  `json:"command,omitempty"`
	Timeout int64   `json:"timeout,omitempty"`
	// OnFailure and FailClosed make a host refuse the call when the hook is missing, crashes or is late.
	OnFailure  string `json:"onFailure,omitempty"`
	FailClosed bool   `json:"failClosed,omitempty"`
}

// Group wraps a hook as Claude Code and its followers want it.
func Group(event string, hook Entry) Entry {
	hook.Type = "command"
	if strings.Contains(event, "Tool") || event == "PermissionRequest" {
		return Entry{Matcher: "*", Hooks: []Entry{hook}}
	}
	return Entry{Hooks: []Entry{hook}}
}
