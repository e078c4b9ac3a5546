package inline

import (
	"slices"
	"strings"

	"rein/hook/model"
)

const maxValue = 4096

// nesting returns how a token changes the depth of brackets.
func nesting(t token) int {
	switch {
	case t.is("(") || t.is("[") || t.is("{"):
		return 1
	case t.is(")") || t.is("]") || t.is("}"):
		return -1
	}
	return 0
}

// statement returns the tokens up to the end of a statement.
func statement(tokens []token) []token {
	depth := 0
	for i, t := range tokens {
		if depth += nesting(t); depth < 0 || depth == 0 && t.is(";") {
			return tokens[:i]
		}
	}
	return tokens
}

// arguments splits the tokens after an opening bracket at the commas, as far as the closing one.
func arguments(tokens []token) [][]token {
	var args [][]token
	var current []token
	depth := 0
	for _, t := range tokens {
		if depth += nesting(t); depth < 0 {
			break
		}
		switch {
		case t.is(";"): // the end of a line
		case depth == 0 && t.is(","):
			args, current = append(args, current), nil
		default:
			current = append(current, t)
		}
	}
	if current != nil {
		args = append(args, current)
	}
	return args
}

// value works out an expression that builds a text or a path. What it cannot follow is a hole.
func (r *reader) value(tokens []token) string {
	var text strings.Builder
	for len(tokens) > 0 && text.Len() < maxValue {
		switch t := tokens[0]; {
		case t.kind == literal:
			text.WriteString(t.text)
			tokens = tokens[1:]
		case t.is("+") || t.is(".") && (r.language == "perl" || r.language == "php"):
			tokens = tokens[1:]
		case t.is("/"):
			text.WriteByte('/')
			tokens = tokens[1:]
		case t.kind == name:
			end := r.termEnd(tokens)
			text.WriteString(r.term(tokens[:end]))
			tokens = tokens[end:]
		default:
			return text.String() + model.Hole
		}
	}
	if len(tokens) > 0 {
		return model.Hole
	}
	return text.String()
}

// termEnd returns the length of a name with its members, calls and subscripts.
func (r *reader) termEnd(tokens []token) int {
	depth := 0
	for i, t := range tokens {
		joins := t.is("+") || t.is("/") || t.is(".") && (r.language == "perl" || r.language == "php")
		if depth == 0 && i > 0 && (joins || t.kind == literal) {
			return i
		}
		depth += nesting(t)
	}
	return len(tokens)
}

func (r *reader) term(tokens []token) string {
	if text, known := r.constants[tokens[0].text]; known && len(tokens) == 1 {
		return text
	}
	// The last call at the top level gives the value: os.path.join(…), require("os").homedir().
	function, depth, start := "", 0, 0
	for i, t := range tokens {
		if depth == 0 && t.kind == name {
			function, start = t.text, i+2
		}
		depth += nesting(t)
	}
	var args []string
	for _, arg := range arguments(tokens[min(start, len(tokens)):]) {
		args = append(args, r.value(arg))
	}
	switch function {
	case "home", "homedir", "HOME":
		if len(tokens) > 1 {
			return "~"
		}
	case "environ", "getenv", "get", "ENV", "$ENV", "env":
		if slices.ContainsFunc(tokens, func(t token) bool { return t.text == "HOME" }) {
			return "~"
		}
	case "getcwd", "cwd":
		return "."
	case "Path", "join", "expanduser", "expand_path", "abspath", "realpath", "resolve", "str":
		if len(args) > 0 {
			return strings.Join(args, "/")
		}
	}
	return model.Hole
}
