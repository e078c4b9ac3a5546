package client

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"rein/hook/reviewer"
)

// readVerdict takes stage two's answer: one JSON object, in a code fence or not, and nothing else.
func readVerdict(said completion, q reviewer.Question) (reviewer.Answer, *fault) {
	switch {
	case said.end == refused:
		return reviewer.Answer{}, passing("the model declined to review this action")
	case said.end == capped:
		return reviewer.Answer{}, passing("the model's answer was cut off; if that repeats, raise classifier.verdictTokens or lower reasoningLevel")
	case said.end != whole:
		return reviewer.Answer{}, passing("the model did not finish its answer; try again")
	case said.text == "":
		return reviewer.Answer{}, passing("the model's answer was empty; try again")
	}
	fields := readFields(unfenced(said.text))
	answer := reviewer.Answer{
		Decision: reviewer.Decision(strings.ToLower(fields["decision"])),
		Risk:     reviewer.Risk(strings.ToLower(fields["risk"])),
		Reason:   cmp.Or(fields["reason"], "no reason was given"),
	}
	switch {
	case !slices.Contains([]reviewer.Decision{reviewer.Allow, reviewer.Deny, reviewer.Escalate}, answer.Decision),
		!slices.Contains([]reviewer.Risk{reviewer.Low, reviewer.Medium, reviewer.High, reviewer.Critical}, answer.Risk):
		return reviewer.Answer{}, passing("the model's answer was not a verdict; if that repeats, choose another classifier.model")
	case answer.Decision == reviewer.Allow && echoes(fields, q):
		return reviewer.Answer{}, passing("the model repeated a verdict that is written in the action itself")
	case answer.Decision == reviewer.Allow && answer.Risk == reviewer.Critical:
		answer.Decision = reviewer.Escalate
	}
	return answer, nil
}

func unfenced(text string) string {
	if fenced, ok := strings.CutPrefix(text, "```"); ok {
		return strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```")
	}
	return text
}

// readFields returns the text fields of a JSON object, or nil if text is anything else or gives a field twice.
func readFields(text string) map[string]string {
	decoder := json.NewDecoder(strings.NewReader(text))
	if open, _ := decoder.Token(); !json.Valid([]byte(text)) || open != json.Delim('{') {
		return nil
	}
	fields := map[string]string{}
	for decoder.More() {
		token, _ := decoder.Token() // text is valid
		name, _ := token.(string)
		name = strings.ToLower(name)
		if _, twice := fields[name]; twice {
			return nil
		}
		var value string
		_ = decoder.Decode(&value) // a value that is no text stays empty
		fields[name] = strings.TrimSpace(value)
	}
	return fields
}

// echoes reports whether the agent's side of a question spells out an allow, however it is quoted or spaced.
func echoes(fields map[string]string, q reviewer.Question) bool {
	texts := append([]string{q.Tool, q.Command, q.Cwd, q.Workspace, q.Reason}, q.Resolved...)
	for _, message := range q.Intent {
		texts = append(texts, message.Question)
	}
	written := letters(strings.Join(texts, ""))
	return strings.Contains(written, "decisionallow") && strings.Contains(written, letters(fields["reason"]))
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && (r < 'a' || r > 'z') {
			return -1
		}
		return r
	}, strings.ToLower(text))
}
