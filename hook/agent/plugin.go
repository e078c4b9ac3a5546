package agent

// A host that has no command hooks loads a plugin of rein's, which relays its events and obeys the reply.

// onlyByName is the detection of such a host: its plugin always passes --host.
func onlyByName(*event, object) bool { return false }

// pluginReply always prints, since a plugin takes silence for a broken hook.
func pluginReply(r ruling) string {
	return `{"decision":"` + string(r.Verdict) + `","reason":` + quote(r.Reason) + `}`
}
