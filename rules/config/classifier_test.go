package config_test

import (
	"reflect"
	"strings"
	"testing"

	"rein/rules/schema"
)

const leastClassifier = "classifier:\n  baseUrl: https://model.invalid/v1\n  model: small\n"

func TestClassifier(t *testing.T) {
	s := newSite(t)
	c := s.user(leastClassifier + `  provider: Anthropic
  apiKeyEnv: ${MODEL_KEY}
  apiKeyFile: ~/.config/rein/key
  allowPlainHttp: yes
  reasoningLevel: None
  screenTokens: 8
  verdictTokens: "500"
  tokenCapField: max_tokens
  temperature: 0
  rules: [$defaults, Never touch production.]
`)
	s.wantProblems(c, false)
	want := &schema.Classifier{
		Provider: schema.Anthropic, BaseURL: "https://model.invalid/v1", Model: "small",
		APIKeyEnv: "MODEL_KEY", APIKeyFile: s.dirs.Home + "/.config/rein/key", AllowPlainHTTP: true, ReasoningLevel: "off",
		ScreenTokens: 8, VerdictTokens: 500, TokenCapField: schema.MaxTokens, Temperature: new(float64),
		Rules: []string{"Never touch production."},
	}
	if !reflect.DeepEqual(c.Policy.Classifier, want) {
		t.Errorf("got %+v", c.Policy.Classifier)
	}
}

func TestClassifierMistakes(t *testing.T) {
	s := newSite(t)
	for text, want := range map[string]string{
		"classifier:\n  model: small":                               ":1: classifier needs baseUrl",
		"classifier:\n  baseUrl: https://model.invalid":             ":1: classifier needs model",
		"classifier:\n  baseUrl: model.invalid/v1":                  ":2: baseUrl must be",
		"classifier:\n  baseUrl: https://me:s3cret@model.invalid":   ":2: baseUrl must be",
		leastClassifier + "  provider: antropic":                    `:4: unknown provider "antropic"; did you mean "anthropic"?`,
		leastClassifier + "  apiKey: sk-s3cret":                     `:4: unknown key "apiKey"`,
		leastClassifier + "  apiKeyEnv: sk-s3cret":                  ":4: apiKeyEnv must be the name",
		leastClassifier + "  apiKeyFile: sk-s3cret":                 ":4: apiKeyFile must be an absolute path",
		leastClassifier + "  screenTokens: 0":                       ":4: screenTokens must be a whole number",
		leastClassifier + "  temperature: NaN":                      ":4: temperature must be a number",
		leastClassifier + "  rules:\n  - Never: production":         ":5: an entry of classifier's rules must be one text",
		leastClassifier + "  rules: " + strings.Repeat("no ", 6000): ":4: classifier's rules are longer",
	} {
		c := s.user(text)
		s.wantProblems(c, true, want)
		if c.Policy.Classifier != nil || strings.Contains(c.Problems[0].String(), "s3cret") {
			t.Errorf("%s: %+v", c.Problems[0], c.Policy.Classifier)
		}
	}
	s.wantProblems(s.user("classifier:\n  rules: [Be careful.]"), false, "the reviewer stays off")
}

func TestProjectCannotSetClassifier(t *testing.T) {
	s := newSite(t)
	c := s.project(leastClassifier)
	s.wantProblems(c, false, "classifier is ignored")
	if c.Policy.Classifier != nil || c.Policy.Project.Classifier != nil {
		t.Error("a project chose the reviewer")
	}
}
