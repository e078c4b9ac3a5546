package facts

import (
	"os"
	"path/filepath"

	"rein/hook/effects"
	"rein/hook/internal/drive"
)

// movers lists the variables that move settings or credentials, each with their usual place under the home.
var movers = [...]struct{ variable, usual string }{
	{"CLAUDE_CONFIG_DIR", ".claude"}, {"CODEX_HOME", ".codex"}, {"DSH_HOME", ".dsh"}, {"CURSOR_CONFIG_DIR", ".cursor"},
	{"GEMINI_CLI_SYSTEM_SETTINGS_PATH", ".gemini/settings.json"},
	{"XDG_CONFIG_HOME", ".config"}, {"GIT_CONFIG_GLOBAL", ".gitconfig"}, {"GH_CONFIG_DIR", ".config/gh"}, {"GNUPGHOME", ".gnupg"},
	{"DOCKER_CONFIG", ".docker"}, {"KUBECONFIG", ".kube/config"}, {"AWS_SHARED_CREDENTIALS_FILE", ".aws/credentials"},
	{"CLOUDSDK_CONFIG", ".config/gcloud"}, {"AZURE_CONFIG_DIR", ".azure"}, {"CARGO_HOME", ".cargo"},
}

// moved returns the Moved of a Layout, from this process's environment.
func moved(home string) map[string]string {
	var places map[string]string
	for _, mover := range movers {
		for _, value := range filepath.SplitList(os.Getenv(mover.variable)) {
			place := resolve(value)
			if place == "" || place == filepath.Join(home, mover.usual) || drive.Within(home, place) || effects.IsSink(place) {
				continue
			}
			if places == nil {
				places = map[string]string{}
			}
			places[place] = mover.usual
		}
	}
	return places
}
