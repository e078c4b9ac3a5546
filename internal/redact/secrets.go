package redact

import (
	"slices"
	"strings"
)

const (
	// A shorter value would match all over ordinary text.
	minValue = 4
	// Each value costs a search of every text.
	maxValues = 64
)

// Secrets redacts several texts that tell of one line. A secret found in any of them is
// hidden in all: the password of `echo X | sudo -S id` also in echo's words, the value of
// $API_TOKEN wherever it was expanded. Show it every text first, then redact them.
// The zero value is ready.
type Secrets struct {
	values []string
	// tooMany is set if a value could not be kept. Nothing derived is then safe to show.
	tooMany bool
}

// LearnText notes the secrets in a text.
func (s *Secrets) LearnText(text string) { s.learnSpans(text, findInText(text)) }

// LearnArgv notes the secrets in a command's words.
func (s *Secrets) LearnArgv(argv []string) {
	findInArgv(argv, func(i int, found []span) { s.learnSpans(argv[i], found) })
}

// LearnVar notes a variable's value if its name is a secret's, and else the secrets in the value.
func (s *Secrets) LearnVar(name, value string) {
	if isSecretVar(name, value) {
		s.learn(value)
	} else {
		s.LearnText(value)
	}
}

func isSecretVar(name, value string) bool {
	return (isSecretName(name) || mayNameSecret(name) && looksGenerated(value)) && !isHarmless(value, true)
}

func (s *Secrets) learnSpans(text string, found []span) {
	for _, secret := range found {
		value := text[secret.from:secret.to]
		s.learn(value)
		if strings.ContainsAny(value, `"'\`) {
			s.learn(unquote(value))
		}
	}
}

// unquote returns a word as the shell would pass it on.
func unquote(word string) string {
	out := make([]byte, 0, len(word))
	var quote byte
	for at := 0; at < len(word); at++ {
		switch b := word[at]; {
		case b == '\\' && quote != '\'' && at+1 < len(word):
			at++
			out = append(out, word[at])
		case isQuote(b) && (quote == 0 || quote == b):
			quote ^= b
		default:
			out = append(out, b)
		}
	}
	return string(out)
}

func (s *Secrets) learn(value string) {
	switch {
	case value == "", s.tooMany, slices.Contains(s.values, value):
	case len(s.values) == maxValues:
		s.tooMany = true
	default:
		s.values = append(s.values, value)
	}
}

// Typed redacts text that no variable was expanded into. A secret that is a plain word is hidden only
// where it stands as a secret, or POSTGRES_PASSWORD=postgres would take the program's name with it.
func (s *Secrets) Typed(text string) string {
	found := findInText(text)
	for _, value := range s.values {
		if skip(value, 0, isLower) < len(value) && !isReference(value, false) {
			found = appendMatches(found, text, value)
		}
	}
	return mask(text, found)
}

// Derived redacts text that may hold expansions, such as a resolved path.
func (s *Secrets) Derived(text string) string { return s.derived(text, findInText(text)) }

// Argv redacts a command's expanded words. It returns a copy.
func (s *Secrets) Argv(argv []string) []string {
	out := slices.Clone(argv)
	findInArgv(argv, func(i int, found []span) { out[i] = s.derived(argv[i], found) })
	return out
}

// Var redacts a variable's value.
func (s *Secrets) Var(name, value string) string {
	if isSecretVar(name, value) {
		return Mask
	}
	return s.Derived(value)
}

func (s *Secrets) derived(text string, found []span) string {
	if s.tooMany && text != "" {
		return Mask
	}
	for _, value := range s.values {
		found = appendMatches(found, text, value)
		// An unquoted expansion is split into words, each a part of the value.
		if text == value || len(text) >= minValue && len(value) <= maxName && slices.Contains(strings.Fields(value), text) {
			return Mask
		}
	}
	return mask(text, found)
}

func appendMatches(found []span, text, value string) []span {
	for at := 0; len(value) >= minValue; {
		next := strings.Index(text[at:], value)
		if next < 0 {
			break
		}
		at += next + len(value)
		found = append(found, span{at - len(value), at})
	}
	return found
}
