// Package text reads the small languages that appear in arguments: addresses, sed scripts, statements and launchers' options.
package text

import "strings"

// Remote reports whether a word is a URL or host:path, as scp and rsync tell them from a file name.
func Remote(word string) bool {
	colon := strings.IndexByte(word, ':')
	drive := colon == 1 && (strings.HasPrefix(word[2:], `\`) || word[0] < 'a' && strings.HasPrefix(word[2:], "/"))
	return colon > 0 && !drive && !strings.Contains(word[:colon], "/")
}

// Loopback reports whether a URL or host names this machine.
func Loopback(address string) bool {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		address = address[:end]
	}
	host := strings.ToLower(address[strings.LastIndexByte(address, '@')+1:])
	if inner, ok := strings.CutPrefix(host, "["); ok {
		host, _, _ = strings.Cut(inner, "]")
	} else if strings.Count(host, ":") == 1 {
		host, _, _ = strings.Cut(host, ":")
	}
	numeric := strings.Trim(host, "0123456789.") == ""
	return numeric && strings.HasPrefix(host, "127.") || host == "0.0.0.0" || host == "::1" || host == "::" ||
		host == "localhost" || strings.HasSuffix(host, ".localhost")
}
