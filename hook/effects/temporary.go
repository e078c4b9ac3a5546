package effects

import "slices"

// Temporary reports whether a path is beneath a temp folder, and not in one of the lasting folders that lie there.
func (m *Map) Temporary(name string, lasting []string) bool {
	return slices.ContainsFunc(m.Temp, func(temp string) bool {
		return name != temp && Within(name, temp) && !slices.ContainsFunc(lasting, func(folder string) bool {
			return folder != temp && Within(folder, temp) && Within(name, folder)
		})
	})
}
