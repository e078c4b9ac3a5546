package facts

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rein/hook/effects"
)

var (
	// cacheFolders are remade by the tools that own them, wherever they are.
	cacheFolders = []string{
		"node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox", ".cache", ".parcel-cache",
		".sass-cache", ".turbo", ".vite", ".nyc_output", ".ccache", ".zig-cache", "_cacache", "_npx", ".pnpm-store", "DerivedData",
	}
	cacheFiles      = []string{".DS_Store", "Thumbs.db", ".eslintcache", ".stylelintcache", ".coverage"}
	cacheExtensions = []string{".pyc", ".pyo", ".tsbuildinfo"}
	// outputFolders are also names that people give to their own work, so in a checkout git has to ignore all of one.
	outputFolders = []string{
		"build", "_build", "dist", "target", "out", "htmlcov", "_site", ".next", ".nuxt", ".svelte-kit", ".output", ".angular", ".dart_tool",
		".eggs", ".venv", "venv", "zig-out", "cmake-build-debug", "cmake-build-release",
	}
	// ignoredOutputFolders are output only on git's word.
	ignoredOutputFolders = []string{"bin", "obj", "coverage", "vendor", "Pods", ".gradle"}
)

func isCacheFile(base string) bool {
	return slices.Contains(cacheFiles, base) || slices.Contains(cacheExtensions, filepath.Ext(base))
}

func isCacheFolder(name string) bool {
	return slices.Contains(cacheFolders, filepath.Base(name)) ||
		strings.HasPrefix(firstBytes(filepath.Join(name, "CACHEDIR.TAG")), "Signature: 8a477f597d28d172789f06886806bc55")
}

// above returns a folder and those above it, up to a checkout, a workspace or a home, whose own names mean nothing.
func (l *look) above(folder string) []string {
	var folders []string
	for root := l.root(folder); folder != root && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if slices.Contains(l.Lasting, folder) || slices.Contains(l.zones.Temp, folder) {
			break
		}
		folders = append(folders, folder)
	}
	return folders
}

// inCache reports whether a path, which need not exist, is a known cache or inside one.
func (l *look) inCache(name string) bool {
	info, err := os.Lstat(name)
	if (err != nil || !info.IsDir()) && isCacheFile(filepath.Base(name)) {
		return true
	}
	if err == nil && !info.IsDir() {
		name = filepath.Dir(name)
	}
	return slices.ContainsFunc(l.above(name), isCacheFolder)
}

// isOutput reports whether a folder is build output with no secret and no repository at its top.
func (l *look) isOutput(folder string) (bool, error) {
	base := filepath.Base(folder)
	certain := slices.Contains(outputFolders, base) || filepath.Ext(base) == ".egg-info"
	if !certain && !slices.Contains(ignoredOutputFolders, base) {
		return false, nil
	}
	output, seen := l.outputs[folder]
	if seen {
		return output, nil
	}
	if root := l.root(folder); root == "" {
		output = certain && slices.ContainsFunc(l.Lasting, func(place string) bool { return place != l.zones.Home && effects.Within(folder, place) })
	} else if root != folder {
		seenByGit, err := l.git(root, "ls-files", "--cached", "--others", "--exclude-standard", "--directory", "--no-empty-directory",
			"--", ":(literal)"+l.repo(root).relative(folder))
		if err != nil {
			return false, err
		}
		output = seenByGit == ""
	}
	err := l.each(folder, func(name string, kind fs.FileMode) error {
		output = output && !l.secret(name) && (!kind.IsDir() || !isRepository(filepath.Join(name, ".git")))
		return nil
	})
	l.outputs[folder] = output
	return output, err
}

func (l *look) inOutput(folder string) (bool, error) {
	for _, folder := range l.above(folder) {
		if output, err := l.isOutput(folder); output || err != nil {
			return output, err
		}
	}
	return false, nil
}

// temporary reports whether a file is in a temp folder, and not in a checkout, workspace or home that was made there.
func (l *look) temporary(name string) bool {
	return l.root(filepath.Dir(name)) == "" && l.zones.Temporary(name, l.Lasting)
}
