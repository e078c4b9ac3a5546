package redact

import "strings"

const maxName = 128

func isNameByte(b byte) bool { return isIdent(b) || b == '-' || b == '.' }

// isSecretName reports whether a variable, option, header or field of this name holds a secret.
// The name is read as words: DB_PASSWORD, --api-key and clientSecret do, and TOKEN_FILE and max_tokens do not.
func isSecretName(name string) bool {
	if len(name) > maxName || name == "PWD" {
		return false
	}
	if name == "BW_SESSION" || strings.HasPrefix(name, "OP_SESSION") {
		return true
	}
	var buf [maxName]byte
	lower := buf[:len(name)]
	for i := range lower {
		lower[i] = name[i] | 0x20
	}
	secret, isHeader := false, len(name) > 2 && lower[0] == 'x' && name[1] == '-'
	var before []byte
	for at := 0; at < len(name); {
		if !isLetter(name[at]) {
			at++
			continue
		}
		end := skip(name, skip(name, at, isUpper), isLower)
		word := lower[at:end]
		switch {
		case before == nil && isSwitchWord(word):
			return false
		case isSecretWord(word):
			secret = true
		case string(word) == "key":
			secret = secret || isSecretKind(before) || before != nil && (isUpper(name[end-1]) || isHeader) && !isPublicKind(before)
		case isWeakWord(word):
			secret = secret || end == len(name)
		case describesSecret(word):
			secret = false
		}
		before, at = word, end
	}
	return secret
}

// mayNameSecret reports whether a name holds a secret in some programs and a plain word in others.
func mayNameSecret(name string) bool {
	for _, ending := range [...]string{"session", "key", "code", "salt", "sid", "ticket"} {
		if hasSuffixFold(name, ending) {
			kind := strings.TrimRight(name[:len(name)-len(ending)], "_-.")
			return !isPublicKind([]byte(strings.ToLower(kind[skipBack(kind, len(kind), isLetter):])))
		}
	}
	return false
}

func isSecretWord(word []byte) bool {
	for _, ending := range [...]string{"password", "passwd", "passphrase", "secret", "token"} {
		if len(word) >= len(ending) && string(word[len(word)-len(ending):]) == ending {
			return true
		}
	}
	switch string(word) {
	case "apikey", "accesskey", "secretkey", "privatekey", "authkey", "sshpass", "storepass", "keypass",
		"smtppass", "requirepass", "rootpw", "bindpw", "masterauth", "passcode", "jwt", "bearer", "psk":
		return true
	}
	return false
}

// These name a secret only as the last word: DB_PASS, but not PASS_RATE.
func isWeakWord(word []byte) bool {
	switch string(word) {
	case "pass", "pwd", "pw", "pat", "auth", "authorization", "cookie", "credential", "credentials", "creds":
		return true
	}
	return false
}

func isSecretKind(word []byte) bool {
	switch string(word) {
	case "api", "access", "private", "auth", "encryption", "master", "signing", "license", "account",
		"app", "application", "client", "session", "subscription", "shared", "admin", "unseal", "recovery", "consumer", "preshared":
		return true
	}
	return false
}

// In capitals or in an X- header, any other kind of key is taken for a secret, as in STRIPE_KEY and x-functions-key.
func isPublicKind(word []byte) bool {
	switch string(word) {
	case "public", "pub", "cache", "sort", "primary", "foreign", "partition", "object", "project", "gpg", "s",
		"idempotency", "routing":
		return true
	}
	return false
}

// A name that starts so is a switch, such as --no-password.
func isSwitchWord(word []byte) bool {
	switch string(word) {
	case "no", "ask", "with", "without", "show", "use", "skip", "prompt", "generate", "print", "list", "export", "delete":
		return true
	}
	return false
}

// These turn a name into one for something about the secret, such as PASSWORD_FILE.
func describesSecret(word []byte) bool {
	switch string(word) {
	case "file", "path", "dir", "name", "id", "arn", "ref", "url", "uri", "endpoint", "stdin", "fd", "env", "command", "cmd",
		"helper", "store", "type", "ttl", "length", "limit", "count", "size", "expiry", "lifetime", "timeout", "policy",
		"prompt", "authentication", "required", "enabled", "keys", "keyring":
		return true
	}
	return false
}
