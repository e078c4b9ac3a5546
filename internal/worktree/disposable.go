package worktree

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rein/internal/git"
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

// IsCacheFile reports whether a file's name is that of a cache.
func IsCacheFile(base string) bool {
	return slices.Contains(cacheFiles, base) || slices.Contains(cacheExtensions, filepath.Ext(base))
}

// IsCacheName reports whether a folder's name is that of a cache.
func IsCacheName(base string) bool { return slices.Contains(cacheFolders, base) }

// IsCacheFolder reports whether a folder is a cache, by its name or by its tag.
func IsCacheFolder(folder string) bool {
	return IsCacheName(filepath.Base(folder)) ||
		strings.HasPrefix(smallFile(filepath.Join(folder, "CACHEDIR.TAG")), "Signature: 8a477f597d28d172789f06886806bc55")
}

// isVirtualEnv reports whether a folder is a Python environment. The name counts too, since one can be made in a folder
// that also holds work.
func isVirtualEnv(folder string) bool {
	return slices.Contains([]string{".venv", "venv", "env"}, filepath.Base(folder)) && smallFile(filepath.Join(folder, "pyvenv.cfg")) != ""
}

// IsOutputName reports whether a folder's name is one that mostly means build output.
func IsOutputName(base string) bool {
	return slices.Contains(outputFolders, base) || filepath.Ext(base) == ".egg-info"
}

// MayBeOutput reports whether a folder of this name is build output if git ignores it.
func MayBeOutput(base string) bool {
	return IsOutputName(base) || slices.Contains(ignoredOutputFolders, base)
}

// IsProduct reports whether a file's name is that of a compiler's or a linker's output.
func IsProduct(name string) bool {
	switch filepath.Ext(name) {
	case ".o", ".a", ".so", ".lo", ".la", ".obj", ".class", ".dylib", ".gcda", ".gcno", ".rlib":
		return true
	}
	return filepath.Base(name) == "a.out"
}

// Umask is that of this process.
func Umask() fs.FileMode { return umask }

// Disposable reports whether a folder is a cache, or build output that git ignores.
func Disposable(ctx context.Context, folder string) bool {
	if IsCacheFolder(folder) {
		return true
	}
	if !MayBeOutput(filepath.Base(folder)) {
		return false
	}
	root := rootOf(folder)
	if root == "" || root == folder {
		return false
	}
	ignored, _ := Ignored(ctx, root, []string{folder}) // none is after an error
	return ignored[folder]
}

// Ignored tells of some folders in a checkout whether git tracks none of the folder and ignores all of it.
func Ignored(ctx context.Context, root string, folders []string) (map[string]bool, error) {
	const perCommand = 200
	ignored := map[string]bool{}
	for some := range slices.Chunk(folders, perCommand) {
		args := []string{"--literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}
		for _, folder := range some {
			args = append(args, relative(root, folder))
		}
		out, err := git.Output(ctx, root, args...)
		if err != nil {
			return nil, err
		}
		seenByGit := map[string]bool{}
		for _, name := range git.Records(out) {
			for ; name != "." && !seenByGit[name]; name = path.Dir(name) {
				seenByGit[name] = true
			}
		}
		for _, folder := range some {
			ignored[folder] = !seenByGit[relative(root, folder)]
		}
	}
	return ignored, nil
}
