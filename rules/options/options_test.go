package options

import (
	"fmt"
	"strings"
	"testing"

	"rein/rules/schema"
)

func describe(parsed Parsed) string {
	var parts []string
	for _, option := range parsed.Options {
		if option.HasValue {
			option.Name += "=" + option.Value
		}
		parts = append(parts, option.Name)
	}
	return fmt.Sprint(parts, parsed.Operands)
}

func TestParse(t *testing.T) {
	tool := &Grammar{
		Syntax: schema.Syntax{Values: []string{"-c"}, Global: []string{"-n"}},
		Subcommand: func(word string) *Grammar {
			return map[string]*Grammar{
				"make": {Syntax: schema.Syntax{Values: []string{"-m"}, Long: []string{"--force", "--force-lease", "--hard", "--hair"}}},
				"exec": {Syntax: schema.Syntax{OptionsEnd: 2}},
			}[word]
		},
	}
	grammar := func(syntax schema.Syntax) *Grammar { return &Grammar{Syntax: syntax} }
	for _, c := range []struct {
		grammar     *Grammar
		words, want string
	}{
		{nil, "-rf a --x=1 - -- -b", "[-r -f --x=1] [a - -b]"},
		{tool, "-c 1 make -c -am text -n 2 b", "[-c=1 -c -a -m=text -n=2] [make b]"},
		{tool, "make -mtext --for --force-l --har --ha", "[-m=text --force --force-lease --hard --ha] [make]"},
		{tool, "exec -t pod -i ls -l", "[-t -i] [exec pod ls -l]"},
		{tool, "exec pod -- ls -- -l", "[] [exec pod ls -- -l]"},
		{tool, "--new value make", "[--new=value] [make]"},
		{grammar(schema.Syntax{Attached: []string{"-i"}}), "-Ei.bak -i x", "[-E -i=.bak -i] [x]"},
		{grammar(schema.Syntax{Pairs: []string{"--arg"}}), "--arg k v x", "[--arg=v] [x]"},
		{grammar(schema.Syntax{Last: []string{"-m"}}), "-u -m mod -x", "[-u -m=mod] [-x]"},
		{grammar(schema.Syntax{Bundle: true, Values: []string{"-f"}}), "cfz out in", "[-c -f=out -z] [in]"},
		{grammar(schema.Syntax{SingleDash: true, Values: []string{"-run"}}), "-race --run X p", "[-race -run=X] [p]"},
	} {
		if got := describe(Parse(c.grammar, strings.Fields(c.words))); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.words, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("-c 1 sub -am text --lo=x -- b", uint8(0))
	f.Add("/s/q /x:y -Pa:$true -fo Sub", uint8(3))
	f.Fuzz(func(t *testing.T, line string, style uint8) {
		syntax := schema.Syntax{
			Values: []string{"-c", "--value", "-path"}, Global: []string{"-n"}, Pairs: []string{"--arg"}, Attached: []string{"-i"},
			Long: []string{"--long", "--longer", "-force"}, Last: []string{"-m"}, Chdir: []string{"-C"}, Help: []string{"-h"},
			Cmdlet: style&1 != 0, Slashes: style&2 != 0, Bundle: style&4 != 0, SingleDash: style&8 != 0, OptionsEnd: int(style >> 6),
		}
		grammar := &Grammar{Syntax: syntax}
		grammar.Subcommand = func(word string) *Grammar { return map[string]*Grammar{"sub": grammar}[word] }
		words := strings.Split(line, " ")
		parsed := Parse(grammar, words)
		if strings.Join(words, " ") != line || parsed.Dashes > len(parsed.Operands) {
			t.Fatalf("the words became %q, and -- stands at %d of %q", words, parsed.Dashes, parsed.Operands)
		}
		for _, option := range parsed.Options {
			if option.Name == "" || option.After > len(parsed.Operands) {
				t.Fatalf("the option %+v, among %q", option, parsed.Operands)
			}
		}
	})
}
