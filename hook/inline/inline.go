// Package inline finds the plain cases of harm in code that is not shell: Python, JavaScript, Perl, Ruby, PHP, Lua and awk.
//
// It reads tokens, not programs. A call of a well-known function with arguments that are written out, such as
// shutil.rmtree("/srv") or system("git reset --hard"), becomes the shell command that does the same, and is judged
// as that. Anything computed is left alone: inline code is never allowed, and what is found here can only stop it.
package inline

import (
	"slices"
	"strings"

	"rein/hook/model"
)

// Act is one thing that code does, as either shell text or the words of a command.
// A ~ that starts a word is the home folder.
type Act struct {
	Script string
	Words  []string
}

// A call's arguments are read for at most this many tokens, so that time stays linear.
const maxArgumentTokens = 200

type reader struct {
	language string
	code     string
	tokens   []token
	// constants holds the variables that were given a known text.
	constants map[string]string
	acts      []Act
}

// Acts returns what code is seen to do.
func Acts(language, code string) []Act {
	r := reader{language: language, code: code, tokens: scan(language, code), constants: map[string]string{}}
	for i, t := range r.tokens {
		rest := r.tokens[i+1 : min(i+1+maxArgumentTokens, len(r.tokens))]
		switch {
		case t.kind == command:
			r.acts = append(r.acts, Act{Script: t.text})
		case t.kind == name && t.text == "fork" && r.forksForever(i):
			r.acts = append(r.acts, Act{Script: "fork() { fork | fork & }; fork"})
		case t.kind != name || len(rest) == 0:
		case rest[0].is("=") && len(rest) > 1 && !rest[1].is("="):
			r.constants[t.text] = r.value(statement(rest[1:]))
		case rest[0].is("("):
			r.call(i, arguments(rest[1:]))
		case (language == "perl" || language == "ruby") && rest[0].kind != mark:
			r.call(i, arguments(statement(rest)))
		}
	}
	return r.acts
}

// forksForever reports whether the fork at a token is all that an endless loop does.
func (r *reader) forksForever(at int) bool {
	var before []string
	for _, t := range r.tokens[max(at-10, 0):at] {
		if t.kind == name && t.text != "os" && t.text != "do" {
			before = append(before, strings.ToLower(t.text))
		}
	}
	text := " " + strings.Join(before, " ")
	return slices.ContainsFunc([]string{" while true", " while 1", " fork while", " loop"}, func(end string) bool { return strings.HasSuffix(text, end) })
}

// call adds the act of the function named at a token.
func (r *reader) call(at int, args [][]token) {
	function, owner := r.tokens[at].text, ""
	if at >= 2 && r.tokens[at-1].is(".") {
		owner = r.tokens[at-2].text
	}
	if path, ok := r.receiver(at); ok { // Path("x").unlink()
		args, owner = append([][]token{path}, args...), "os"
	}
	if len(args) == 0 {
		return
	}
	switch {
	case r.evaluates(function, owner):
		r.evaluated(slices.Concat(args...))
	case r.starts(function, owner):
		r.start(args)
	default:
		if words := r.fileCommand(function, owner, args); words != nil {
			if path := r.value(args[0]); model.Known(path) && path != "" {
				r.acts = append(r.acts, Act{Words: append(words, "--", path)})
			}
		}
	}
}

// receiver returns the Path(…) that a method is called on.
func (r *reader) receiver(at int) ([]token, bool) {
	if at < 5 || !r.tokens[at-1].is(".") || !r.tokens[at-2].is(")") || !r.tokens[at-4].is("(") || r.tokens[at-5].text != "Path" {
		return nil, false
	}
	return r.tokens[at-3 : at-2], true
}

func (r *reader) evaluates(function, owner string) bool {
	return owner == "" && (function == "eval" || function == "exec" && r.language == "python")
}

// evaluated looks at where the text given to eval comes from.
func (r *reader) evaluated(tokens []token) {
	for _, t := range tokens {
		switch {
		case t.kind == name && slices.Contains([]string{"urlopen", "requests", "httpx", "fetch", "HTTP"}, t.text),
			t.kind == literal && (strings.HasPrefix(t.text, "https://") || strings.HasPrefix(t.text, "http://")):
			r.acts = append(r.acts, Act{Script: model.DownloadedHole})
			return
		case t.kind == name && slices.Contains([]string{"b64decode", "atob", "base64_decode", "decode64", "fromhex", "unhexlify"}, t.text):
			r.acts = append(r.acts, Act{Script: model.DecodedHole})
			return
		}
	}
}

// starts reports whether a function starts a process.
func (r *reader) starts(function, owner string) bool {
	switch function {
	case "system":
		return owner != "platform"
	case "popen", "getoutput", "getstatusoutput", "execSync", "execFile", "execFileSync", "spawnSync", "shell_exec", "passthru",
		"proc_open", "check_call", "check_output", "Popen", "capture2", "capture3", "popen3":
		return true
	case "run", "call":
		return owner == "subprocess" || owner == "sp" || owner == "" && strings.Contains(r.code, "from subprocess")
	case "exec", "spawn":
		return r.language != "node" || strings.Contains(r.code, "child_process")
	}
	return function == "execute" && owner == "os"
}

// start adds a process: one text is a script, and a list, or a program followed by one, is its words.
func (r *reader) start(args [][]token) {
	var words []string
	listed := false
	for _, arg := range args {
		switch {
		case len(arg) > 0 && arg[0].is("["):
			listed = true
			for _, item := range arguments(arg[1:]) {
				words = append(words, r.value(item))
			}
		case !listed && (len(words) == 0 || len(arg) == 1 && arg[0].kind == literal && r.language != "python"):
			words = append(words, r.value(arg))
		}
	}
	switch {
	case len(words) == 0 || model.HoleAt(words[0]) == 0:
	case len(words) == 1 || strings.Contains(words[0], " "):
		r.acts = append(r.acts, Act{Script: words[0]})
	default:
		r.acts = append(r.acts, Act{Words: words})
	}
}

// fileCommand returns the command that does to a file what a function does, without the file.
func (r *reader) fileCommand(function, owner string, args [][]token) []string {
	tree, file := []string{"rm", "-r"}, []string{"rm"}
	recursive := slices.ContainsFunc(slices.Concat(args[1:]...), func(t token) bool { return t.text == "recursive" })
	switch function {
	case "rmtree", "remove_tree", "rm_rf", "rm_r", "remove_dir", "remove_entry", "remove_entry_secure", "rimraf", "rimrafSync":
		return tree
	case "rm", "rmSync", "rmdir", "rmdirSync", "removeSync":
		if recursive {
			return tree
		} else if !strings.HasPrefix(function, "rmdir") {
			return file
		}
	case "unlink", "unlinkSync", "rm_f":
		return file
	case "remove", "delete":
		if owner == "Deno" && recursive {
			return tree
		} else if owner == "os" || owner == "File" || owner == "Deno" {
			return file
		}
	case "readFile", "readFileSync", "read_text", "read_bytes", "file_get_contents":
		return []string{"cat"}
	case "writeFile", "writeFileSync", "write_text", "write_bytes", "file_put_contents":
		return []string{"tee"}
	case "appendFile", "appendFileSync":
		return []string{"tee", "-a"}
	case "open", "fopen", "read", "write":
		return r.openCommand(function, owner, args)
	}
	return nil
}

func (r *reader) openCommand(function, owner string, args [][]token) []string {
	mode := function[:1]
	switch {
	case (function == "read" || function == "write") && owner != "File":
		return nil
	case mode != "r" && mode != "w" && len(args) > 1 && len(args[1]) > 0:
		mode = args[1][len(args[1])-1].text
	}
	switch {
	case len(mode) > 3:
	case strings.Contains(mode, "w"):
		return []string{"tee"}
	case strings.ContainsAny(mode, "a+"):
		return []string{"tee", "-a"}
	}
	return []string{"cat"}
}
