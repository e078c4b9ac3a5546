package hook

import (
	"fmt"
	"strings"

	"rein/hook/model"
	"rein/internal/plain"
)

// detail names the real targets, and then what is at stake in them.
func (a *assessor) detail(finding *model.Finding, targets []model.Effect, stake *model.Stake, doubt string) string {
	for i := range targets[:min(len(targets), maxNamed+1)] {
		a.describe(finding, &targets[i], i+1)
	}
	return joinDetail(finding.Detail, describeStake(stake, doubt))
}

func joinDetail(targets, stake string) string {
	if targets == "" || stake == "" {
		return targets + stake
	}
	return targets + ": " + stake
}

// describeStake gives "3 untracked files and 1 uncommitted edit, 48 KB", and then any reason to expect more.
func describeStake(stake *model.Stake, doubt string) string {
	var counts []string
	count := func(n int, one, many string) {
		if n == 1 {
			counts = append(counts, "1 "+one)
		} else if n > 1 {
			counts = append(counts, fmt.Sprint(n, " ", many))
		}
	}
	count(stake.Files, "file", "files")
	count(stake.Untracked, "untracked file", "untracked files")
	count(stake.Edits, "uncommitted edit", "uncommitted edits")
	count(stake.Staged, "staged version", "staged versions")
	switch stake.Kind {
	case model.LookPush:
		count(stake.Commits, "commit on the remote", "commits on the remote")
	case model.LookFiles, model.LookUntracked:
		count(stake.Commits, "unpushed commit", "unpushed commits")
	default:
		count(stake.Commits, "commit on no other branch", "commits on no other branch")
	}
	count(stake.Stashes, "stash", "stashes")

	text := strings.Join(counts, "")
	if last := len(counts) - 1; last > 0 {
		text = strings.Join(counts[:last], ", ") + " and " + counts[last]
	}
	if stake.Files+stake.Untracked+stake.Edits > 0 {
		text += ", " + plain.Size(stake.Bytes)
	}
	if stake.Secrets > 0 {
		text += fmt.Sprintf(" (%d secret, of which no copy is kept)", stake.Secrets)
	}
	if stake.Kind == model.LookPush && stake.Nothing() && doubt == "" {
		return "the remote had no other commits at the last fetch"
	}
	for _, more := range []string{stake.Unfinished, doubt} {
		if more != "" && text != "" {
			text += "; "
		}
		text += more
	}
	return text
}
