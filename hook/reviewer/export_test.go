package reviewer

// Run is Review with a given rein.
var Run = run
