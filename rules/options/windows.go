package options

import (
	"slices"
	"strings"
)

// The parameters that every cmdlet has, each after its own short name.
var (
	commonSwitches = []string{"-vb", "-Verbose", "-db", "-Debug", "-wi", "-WhatIf", "-cf", "-Confirm"}
	commonValues   = []string{
		"-ea", "-ErrorAction", "-ev", "-ErrorVariable", "-wa", "-WarningAction", "-wv", "-WarningVariable", "-infa", "-InformationAction",
		"-iv", "-InformationVariable", "-ov", "-OutVariable", "-ob", "-OutBuffer", "-pv", "-PipelineVariable", "-proga", "-ProgressAction",
	}
)

// cmdlet reads the words of a PowerShell cmdlet: a parameter is any prefix of its name, in any letter case.
func (p *parser) cmdlet() {
	for len(p.rest) > 0 {
		word := p.take()
		switch {
		case word == "--" && !p.ended:
			p.ended = true
		case p.ended || len(word) < 2 || word[0] != '-' || !isLetter(word[1]) && word != "-?" || hasSpaceInName(word):
			p.Operands = append(p.Operands, word)
		default:
			p.parameter(word)
		}
	}
	given := func(off bool) bool {
		return slices.ContainsFunc(p.Options, func(o Option) bool { return o.Name == "-WhatIf" && (o.Value == "false") == off })
	}
	p.Preview = given(false) && !given(true)
}

// hasSpaceInName tells a quoted string such as '-rf x' from a parameter.
func hasSpaceInName(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return strings.Contains(name, " ")
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func (p *parser) parameter(word string) {
	written, value, attached := strings.Cut(word, "=")
	name := p.fullName(written)
	if !attached && (slices.Contains(p.here.Values, name) || slices.Contains(commonValues, name)) {
		value, attached = p.take(), true
	}
	p.Options = append(p.Options, Option{Name: name, Value: value, HasValue: attached, After: len(p.Operands), Global: true})
	p.Help = p.Help || name == "-?"
}

// fullName returns the one parameter that a word abbreviates. A cmdlet's own come before the common ones, and
// if a switch and another are both possible, the word is a switch, so that it hides no operand.
func (p *parser) fullName(written string) string {
	starts := func(name string) bool {
		return len(name) >= len(written) && strings.EqualFold(name[:len(written)], written)
	}
	same := func(name string) bool { return strings.EqualFold(name, written) }
	for _, common := range [...][]string{commonSwitches, commonValues} {
		if at := slices.IndexFunc(common, same); at >= 0 {
			return common[at|1]
		}
	}
	for _, matches := range [...]func(string) bool{same, starts} {
		for _, names := range [...][]string{p.here.Long, p.here.Values} {
			if at := slices.IndexFunc(names, matches); at >= 0 {
				return names[at]
			}
		}
	}
	for _, common := range [...][]string{commonSwitches, commonValues} {
		if at := slices.IndexFunc(common, starts); at >= 0 {
			return common[at|1]
		}
	}
	return written
}

// slashes reads the words of a Windows program: /x, /name:value and /s/q are options. All names are in lower case.
func (p *parser) slashes() {
	for len(p.rest) > 0 {
		word := SingleSlash(p.take())
		lower := strings.ToLower(word)
		name, _, attached := strings.Cut(lower, ":")
		switch {
		case len(name) < 2 || name[0] != '/' && name[0] != '-' || strings.ContainsAny(name, `\.*`) || isUnixPath(name):
			if p.here.sub(lower) != nil {
				word = lower
			}
			p.operand(word)
		case attached:
			p.add("/"+name[1:], word[strings.IndexByte(word, ':')+1:], true)
		default:
			for letter := range strings.SplitSeq(name[1:], "/") {
				p.detached("/" + letter)
			}
		}
		p.Help = p.Help || word == "/?"
	}
}

func isUnixPath(word string) bool {
	parts := strings.Split(word[1:], "/")
	return len(parts) > 1 && slices.ContainsFunc(parts, func(part string) bool { return len(part) != 1 })
}

// SingleSlash returns /name for //name, which is how Git Bash passes an option to a Windows program. //server/share stays as it is.
func SingleSlash(word string) string {
	name, _, _ := strings.Cut(word, ":")
	if len(name) > 2 && strings.HasPrefix(name, "//") && !strings.ContainsAny(name[2:], `/\.`) {
		return word[1:]
	}
	return word
}
