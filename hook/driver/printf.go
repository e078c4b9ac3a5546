package driver

import (
	"strings"

	"rein/hook/lex"
	"rein/hook/model"
)

func echo(args []model.Word) string {
	flags := ""
	for len(args) > 0 && len(args[0].Text) > 1 && strings.TrimRight(args[0].Text, "neE") == "-" {
		flags, args = flags+args[0].Text, args[1:]
	}
	var line strings.Builder
	for i, arg := range args {
		if i > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(arg.Text)
	}
	if !strings.Contains(flags, "n") {
		line.WriteByte('\n')
	}
	return spelled(line.String(), strings.Contains(flags, "e"))
}

// spelled decodes backslash escapes if asked to. Here an octal one may have a leading zero.
func spelled(text string, escapes bool) string {
	if !escapes || !strings.Contains(text, `\`) {
		return text
	}
	return lex.Unescape(strings.ReplaceAll(text, `\01`, `\1`))
}

// printf follows formats that use only %s, %b and %%.
func printf(args []model.Word) string {
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	if len(args) == 0 || args[0].Text == "-v" {
		return ""
	}
	format, args := args[0].Text, args[1:]
	var out strings.Builder
	for rest, used := format, false; out.Len() < model.MaxLineBytes; {
		literal, after, found := strings.Cut(rest, "%")
		out.WriteString(spelled(literal, true))
		switch {
		case !found && used && len(args) > 0:
			rest = format
			continue
		case !found:
			return out.String()
		case strings.HasPrefix(after, "%"):
			out.WriteByte('%')
		case !strings.HasPrefix(after, "s") && !strings.HasPrefix(after, "b"):
			return out.String() + model.Hole
		case len(args) > 0:
			out.WriteString(spelled(args[0].Text, after[0] == 'b'))
			args, used = args[1:], true
		}
		rest = after[1:]
	}
	return out.String() + model.Hole
}
