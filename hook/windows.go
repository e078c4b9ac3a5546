package hook

import (
	"slices"

	"rein/hook/effects"
	"rein/hook/model"
)

// portable puts a request's folders in the form that rein keeps Windows paths in.
func portable(request *model.Request) {
	for _, folder := range [...]*string{&request.Cwd, &request.Home, &request.Workspace} {
		*folder = portableFolder(*folder)
	}
}

func portableFolder(name string) string {
	if converted := effects.Portable(name); converted != name {
		return effects.Clean(converted)
	}
	return name
}

func portableFolders(names []string) []string {
	if !slices.ContainsFunc(names, func(name string) bool { return effects.Portable(name) != name }) {
		return names
	}
	converted := make([]string, len(names))
	for i, name := range names {
		converted[i] = portableFolder(name)
	}
	return converted
}

// drives is a World that also answers for Windows paths. It follows no links among them and does not
// look at what they hold, so a delete of one is softened only by being in a temp folder.
type drives struct{ model.World }

func (d drives) Layout() *model.Layout {
	layout := d.World.Layout()
	if effects.Portable(layout.Home) == layout.Home {
		return layout
	}
	return &model.Layout{
		Home: portableFolder(layout.Home), Config: portableFolder(layout.Config), State: portableFolder(layout.State), Temp: portableFolders(layout.Temp),
		Moved: layout.Moved,
	}
}

func (d drives) Resolve(name string) string {
	if effects.IsWindows(name) {
		return effects.Clean(name)
	}
	return d.World.Resolve(name)
}

func (d drives) Kind(name string) model.FileKind { return d.World.Kind(effects.Native(name)) }

func (d drives) Glob(pattern string) ([]string, bool) {
	if effects.IsWindows(pattern) {
		return nil, false
	}
	return d.World.Glob(pattern)
}

func (d drives) ReadFile(name string) (string, bool) {
	if reader, reads := d.World.(model.FileReader); reads {
		return reader.ReadFile(effects.Native(name))
	}
	return "", false
}

func (d drives) Looker() model.Looker {
	var looker model.Looker
	return func(look *model.Look) model.Stake {
		onWindows := func(effect model.Effect) bool { return effects.IsWindows(effect.Path) }
		lasts := func(effect model.Effect) bool { return !effects.InWindowsTemp(effect.Path) }
		switch {
		case !effects.IsWindows(look.Dir) && !slices.ContainsFunc(look.Effects, onWindows):
			if looker == nil {
				looker = d.World.Looker()
			}
			return looker(look)
		case len(look.Effects) > 0 && !slices.ContainsFunc(look.Effects, lasts):
			return model.Stake{Kind: look.Kind, Caches: true}
		}
		return model.Stake{Kind: look.Kind, Unfinished: "rein does not look at Windows drives"}
	}
}
