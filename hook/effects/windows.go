package effects

import (
	"path"
	"slices"
	"strings"

	"rein/hook/model"
	"rein/internal/dialect"
)

// A Windows path is kept in a form that the rest of rein can treat like any other: absolute, with forward slashes,
// in lower case, and with the drive as its first folder. C:\Users\Me is /c:/users/me, \\host\share is /unc:/host/share,
// and the registry's HKLM:\Software is /hklm:/software. None of this asks the system that rein runs on.

// Portable returns an absolute Windows path in that form, and any other text as it is.
func Portable(name string) string {
	if portable, ok := absoluteWindows(name, false); ok {
		return portable
	}
	return name
}

// IsWindows reports whether a path is in that form.
func IsWindows(name string) bool {
	drive, _, _ := strings.Cut(strings.TrimPrefix(name, "/"), "/")
	return len(drive) > 1 && drive[len(drive)-1] == ':' && name[0] == '/'
}

// Native returns a path as its own system writes it.
func Native(name string) string {
	if !IsWindows(name) {
		return name
	}
	if share, ok := strings.CutPrefix(name, "/unc:"); ok {
		return `\` + strings.ReplaceAll(share, "/", `\`)
	}
	drive, rest, _ := strings.Cut(name[1:], "/")
	return strings.ToUpper(drive) + `\` + strings.ReplaceAll(rest, "/", `\`)
}

func isDrive(text string) bool {
	return len(text) == 2 && text[1] == ':' && text[0]|0x20 >= 'a' && text[0]|0x20 <= 'z'
}

// absoluteWindows converts a path that starts with a drive or a share. With providers, PowerShell's other drives count too.
func absoluteWindows(name string, providers bool) (string, bool) {
	if !strings.ContainsAny(name, `:\`) {
		return "", false
	}
	text := strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	if strings.HasPrefix(name, `\\`) {
		switch rest := text[2:]; {
		case strings.HasPrefix(rest, "?/unc/"):
			return "/unc:/" + rest[len("?/unc/"):], true
		case strings.HasPrefix(rest, "?/") || strings.HasPrefix(rest, "./") && strings.Contains(rest, ":/"):
			text = rest[2:]
		case strings.HasPrefix(rest, "./"):
			return "/dev/" + strings.TrimSuffix(rest[2:], ":"), true
		default:
			return "/unc:/" + rest, true
		}
	}
	drive, rest, slash := strings.Cut(text, "/")
	if hive := registryHive(drive); providers && hive != "" {
		drive = hive
	} else if !isDrive(drive) || !slash && !providers {
		return "", false
	}
	return "/" + drive + "/" + rest, true
}

func registryHive(name string) string {
	switch strings.TrimSuffix(name, ":") {
	case "hklm", "hkey_local_machine":
		return "hklm:"
	case "hkcu", "hkey_current_user":
		return "hkcu:"
	case "hkcr", "hkey_classes_root", "hku", "hkey_users", "hkcc", "hkey_current_config":
		return "hkcr:"
	}
	if name == "cert:" || name == "wsman:" {
		return name
	}
	return ""
}

// Spelled rewrites a word as Lower reads it, given the shell that wrote it and the folder that it is relative to.
// The word is empty if it names something that lives only in the shell, such as Env:PATH.
func Spelled(word model.Word, shell model.Shell, dir string) model.Word {
	windows := dialect.Of(shell).Windows
	text := word.Text
	if windows {
		text = withoutProvider(text, shell)
	}
	portable, absolute := absoluteWindows(text, windows)
	switch {
	case absolute:
		text = portable
	case windows && len(text) > 2 && isDrive(text[:2]): // relative to that drive's own working folder
		text = "/" + strings.ToLower(text[:2]) + "/" + model.Hole + "/" + text[2:]
	case windows:
		text = strings.ReplaceAll(text, `\`, "/")
	case !IsWindows(dir):
		return word
	}
	switch {
	case !IsWindows(dir) || IsWindows(text) || !strings.HasPrefix(text, "/") || strings.HasPrefix(text, "/dev/"):
	case windows || shell == model.Files && FromGitBash(text) == text:
		text = driveOf(dir) + text
	default: // Git Bash has a root of its own
		text = FromGitBash(text)
	}
	if IsWindows(text) || IsWindows(dir) && !strings.HasPrefix(text, "/") {
		text = tidyWindows(text)
	}
	if word.Pattern != "" {
		word.Pattern = text
	}
	word.Text = text
	return word
}

func withoutProvider(text string, shell model.Shell) string {
	if strings.EqualFold(text, "nul") {
		return "/dev/null"
	}
	if _, rest, qualified := strings.Cut(text, "::"); qualified && dialect.Of(shell).Providers {
		return rest // FileSystem::C:\x, Registry::HKEY_USERS\x
	}
	switch drive, rest, _ := strings.Cut(text, ":"); {
	case !dialect.Of(shell).Providers || drive == text:
	case slices.Contains([]string{"env", "variable", "function", "alias"}, strings.ToLower(drive)):
		return ""
	case strings.EqualFold(drive, "temp"):
		return "/tmp/" + rest
	}
	return text
}

// driveOf returns the root of a path's drive or share.
func driveOf(name string) string {
	parts := strings.Split(name, "/")
	if parts[1] == "unc:" {
		return strings.Join(parts[:min(len(parts), 4)], "/")
	}
	return "/" + parts[1]
}

// tidyWindows drops what Windows ignores in a name: letter case, and dots and spaces at its end.
func tidyWindows(text string) string {
	parts := strings.Split(strings.ToLower(text), "/")
	for i, part := range parts {
		if trimmed := strings.TrimRight(part, ". "); trimmed != "" {
			parts[i] = trimmed
		}
	}
	return strings.Join(parts, "/")
}

// Clean is path.Clean, except that .. never climbs above a drive or a share.
func Clean(name string) string {
	if !IsWindows(name) {
		return path.Clean(name)
	}
	drive := driveOf(name)
	return strings.TrimSuffix(drive+path.Clean("/"+name[len(drive):]), "/")
}

// mounted returns the Windows path that WSL or Cygwin shows under a Unix one, or else the path itself.
func mounted(name string) string {
	return underLetter(name, "/mnt/", "/cygdrive/")
}

// FromGitBash returns the Windows path that Git Bash means by /c/… or Cygwin by /cygdrive/c/…, or else the path itself.
func FromGitBash(name string) string { return underLetter(name, "/", "/cygdrive/") }

// underLetter converts a path in which a drive's letter follows one of some prefixes.
func underLetter(name string, prefixes ...string) string {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(name, prefix); ok && (len(rest) == 1 || len(rest) > 1 && rest[1] == '/') && isDrive(rest[:1]+":") {
			return strings.ToLower("/" + rest[:1] + ":" + rest[1:])
		}
	}
	return name
}

var windowsSystemTrees = []string{"/windows", "/program files", "/program files (x86)", "/boot", "/efi", "/recovery", "/system volume information"}

// onDrive splits a Windows path into its drive and the rest.
func onDrive(name string) (drive, rest string, ok bool) {
	if name = mounted(name); !IsWindows(name) {
		return "", "", false
	}
	drive = driveOf(name)
	return drive[1:], name[len(drive):], true
}

func isWindowsSystem(name string) bool {
	drive, rest, ok := onDrive(name)
	if isDrive(drive) {
		return withinAny(rest, windowsSystemTrees) && !Within(rest, "/windows/temp")
	}
	return ok && drive != "hkcu:" && !strings.HasPrefix(drive, "unc:")
}

// isWindowsVital reports whether a path is a drive, a share, a system folder, a profile, or a main branch of the registry.
func isWindowsVital(name string) bool {
	drive, rest, ok := onDrive(name)
	switch {
	case !ok:
		return false
	case rest == "":
		return true
	case isDrive(drive):
		return slices.Contains(windowsSystemTrees, rest) || path.Dir(rest) == "/users" ||
			slices.Contains([]string{"/users", "/programdata", "/windows/system32", "/windows/syswow64"}, rest)
	}
	return drive == "hklm:" && path.Dir(rest) == "/" || drive == "hkcu:" && rest == "/software"
}

// InWindowsTemp reports whether a path is beneath one of Windows' folders for temporary files.
func InWindowsTemp(name string) bool {
	_, rest, ok := onDrive(name)
	return ok && (strings.Contains(rest, "/appdata/local/temp/") || strings.HasPrefix(rest, "/windows/temp/"))
}
