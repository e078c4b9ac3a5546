package schema

// Provider is the API that a server speaks.
type Provider string

// The providers.
const (
	OpenAI    Provider = "openai"
	Anthropic Provider = "anthropic"
)

// The two names that OpenAI-compatible servers have for the token cap.
const (
	MaxCompletionTokens = "max_completion_tokens"
	MaxTokens           = "max_tokens"
)

// Classifier is the classifier section of the user's configuration. It says where the key is, and never holds it.
type Classifier struct {
	Provider       Provider
	BaseURL, Model string
	// APIKeyEnv is tried before APIKeyFile, which is absolute. With neither, no key is sent.
	APIKeyEnv, APIKeyFile string
	// AllowPlainHTTP lets the key go unencrypted to another machine.
	AllowPlainHTTP bool
	// ReasoningLevel is "off", an effort such as "low", or empty to leave it to the server.
	ReasoningLevel string
	// ScreenTokens and VerdictTokens cap the answers of the two stages. Zero means the default.
	ScreenTokens, VerdictTokens int
	// TokenCapField is the name that is tried first for the cap, or empty.
	TokenCapField string
	Temperature   *float64
	// Rules are the user's prose rules, which follow the built-in ones.
	Rules []string
}
