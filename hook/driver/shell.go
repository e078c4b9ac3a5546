package driver

import (
	"slices"
	"strings"

	"rein/hook/lex"
	"rein/hook/model"
)

// A live shell is asked for at most this many variables, and as many names, at a time.
const maxNeeds = 128

// Var implements lex.Host.
func (d *driver) Var(name string, script *lex.Script) (model.Var, bool) {
	switch {
	case script.Remote:
		return model.Var{Values: []string{"~"}}, name == "HOME"
	case secretName(name): // its value cannot matter, and must not reach the journal
		return model.Var{}, false
	}
	value, known := d.request.Vars[name]
	// Whether a live shell exports a variable is not known, so a child process is sure of the usual ones only.
	if known && script.Child && len(value.Values) > 0 && !usuallyExported(name) {
		return model.Var{}, false
	}
	if !known && d.request.CanSupply {
		need(&d.Needs.Vars, name)
	}
	if !known {
		value, known = d.inherited(name)
	}
	if known {
		d.world.sawVar(name, value)
	} else if len(d.world.Unknown) < 3 {
		need(&d.world.Unknown, name)
	}
	return value, known
}

func (d *driver) inherited(name string) (model.Var, bool) {
	for _, pair := range slices.Backward(d.request.Env) {
		if len(pair) > len(name) && pair[len(name)] == '=' && strings.HasPrefix(pair, name) {
			return model.Var{Values: []string{pair[len(name)+1:]}}, true
		}
	}
	if name == "SHELL" { // which one does not matter
		return model.Var{Values: []string{"/bin/sh"}}, true
	}
	return model.Var{Values: []string{d.request.Home}}, name == "HOME" && d.request.Home != ""
}

func usuallyExported(name string) bool {
	return slices.Contains([]string{"HOME", "PATH", "USER", "LOGNAME", "SHELL", "TMPDIR", "EDITOR", "PAGER"}, name) ||
		strings.HasPrefix(name, "XDG_")
}

func secretName(name string) bool {
	parts := strings.Split(strings.ToUpper(name), "_")
	switch parts[len(parts)-1] {
	case "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "APIKEY", "PGPASSWORD":
		return true
	case "KEY", "PASS", "PWD":
		return len(parts) > 1 && !strings.Contains(name, "SSH")
	}
	return false
}

// Definition implements lex.Host.
func (d *driver) Definition(name string) model.Definition {
	definition, known := d.request.Names[name]
	if !known && d.request.CanSupply && name != "" && len(name) <= 255 && model.Known(name) && !strings.ContainsAny(name, "/ \t\n\x00") {
		need(&d.Needs.Names, name)
	}
	return definition
}

func need(list *[]string, name string) {
	if len(*list) < maxNeeds && !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
}
