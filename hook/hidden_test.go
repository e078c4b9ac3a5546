package hook

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"rein/hook/facts"
	"rein/hook/model"
	"rein/internal/paths"
)

func TestCodeThatBashEvaluatesFromAString(t *testing.T) {
	expect(t, builtin, "deny deny", `let 'a[$(rm -rf ~)]'`, `printf -v 'a[$(rm -rf ~)]' x`, `[ -v 'a[$(rm -rf ~)]' ]`,
		`[[ 'a[$(rm -rf ~)]' -eq 1 ]]`, `x='a[$(rm -rf ~)]'; echo $((x))`, `x='$(rm -rf ~)'; echo ${x@P}`, `declare 'a[$(rm -rf ~)]=1'`,
		`mapfile -C 'rm -rf ~' -c 1`, `GIT_PAGER='rm -rf ~' git log`, `PROMPT_COMMAND='rm -rf ~'`)
	expect(t, builtin, "allow allow", `printf '%s' 'a[$(rm -rf ~)]'`, `x='$(rm -rf ~)'; echo "$x"`)
}

func TestWildcardsDoNotHideGuardedFiles(t *testing.T) {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	project := home + "/project"
	for _, name := range []string{"project/.env", "project/a.txt", "project/prod.env", ".docker/config.json", ".ssh/work", ".profile"} {
		name = filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Symlink("../.ssh", project+"/keys"), os.Symlink("../.profile", project+"/rc")); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]model.Verdict{
		"cat .*": model.Deny, "cat ~/.*/*": model.Deny, "cat ~/.docker/*": model.Deny, "cat key*/*": model.Deny, "cat p*": model.Deny,
		"echo x >> r?": model.Deny, "sed -i s/a/b/ *": model.Deny, "rg -g .env A": model.Deny, "grep -f ~/.ssh/work a.txt": model.Deny,
		"mv .claude old": model.Deny, "grep -r . ~/.docker": model.Pass, "cat *.txt": model.Allow, "sed -i s/a/b/ a*": model.Allow,
	} {
		request := model.Request{Line: line, Actor: model.Agent, Cwd: project, Home: home, Workspace: project}
		if got := Decide(request, builtin, facts.NewDisk(paths.Dirs{Home: home})); got.Verdict != want {
			t.Errorf("%q: %s by %s, want %s", line, got.Verdict, got.Rule, want)
		}
	}
}
