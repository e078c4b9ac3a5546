package redact

import "strings"

// Quoted text may be a command in its turn. Each level reads it again, so the depth is bounded.
const maxNesting = 3

// A pipeline remembers what it writes to standard input, until a command turns out to read a secret there.
type pipeline struct {
	command
	input []span
	// inputNext is set after <<<, and heredocNext after <<.
	inputNext, heredocNext bool
	heredoc                string
	// fileNext is the < or > whose file is the next word, or 0.
	fileNext byte
}

// commands splits part of the text into words, roughly as a shell would, and finds the secrets that have a place.
func (s *scan) commands(part span, depth int) {
	text := s.text[:part.to]
	var p pipeline
	for at := part.from; at < len(text); {
		rest := text[at:]
		switch b := rest[0]; {
		case b == '\\' && byteAt(rest, 1) == '\n':
			at += 2
		case !endsWord(b):
			end := s.wordEnd(span{at, part.to}, depth)
			if next := byteAt(text, end); end > at+1 || !isDigit(b) || next != '>' { // not the 2 of 2>
				s.word(&p, span{at, end})
			}
			at = end
		case isBlank(b), b == '\r':
			at++
		case strings.HasPrefix(rest, "<<<"):
			p.inputNext = true
			at += 3
		case strings.HasPrefix(rest, "<<"):
			p.heredocNext = true
			at += 2
		case b == '<', b == '>':
			p.previous, p.fileNext = "", b
			at++
		case b == '|' && byteAt(rest, 1) != '|':
			s.endCommand(&p)
			at = skip(text, at+1, func(b byte) bool { return isBlank(b) || b == '\n' })
		default:
			at++
			if b == '\n' && p.readsSecret && p.heredoc != "" {
				body, _, _ := strings.Cut(text[at:], "\n"+p.heredoc)
				p.input = append(p.input, span{at, at + len(body)})
				at += len(body)
			}
			s.endCommand(&p)
			p = pipeline{}
		}
	}
	s.endCommand(&p)
}

func (p *pipeline) prints() bool {
	return p.first == "echo" || p.first == "printf" || p.first == "yes" || p.first == "Write-Output"
}

func (s *scan) endCommand(p *pipeline) {
	if p.readsSecret {
		for _, input := range p.input {
			s.addValue(input, false)
		}
		p.input = nil
	}
	p.command, p.fileNext = command{}, 0
}

func (s *scan) word(p *pipeline, word span) {
	text := s.text[word.from:word.to]
	inner, literal := word, false
	if len(text) >= 2 && isQuote(text[0]) && text[len(text)-1] == text[0] {
		inner, literal = span{word.from + 1, word.to - 1}, text[0] == '\''
		text = text[1 : len(text)-1]
	}
	switch {
	case p.heredocNext:
		p.heredoc, p.heredocNext = strings.Trim(text, `-"'\`), false
		return
	case p.fileNext != 0:
		p.readsSecret = p.readsSecret || p.fileNext == '>' && isSecretFile(text)
		p.fileNext = 0
		return
	case p.first == "" && inner != word && len(p.input) == 0: // PowerShell prints a string that stands alone
		p.input = append(p.input, word)
	case p.inputNext, p.prints() && !hasAnyPrefix(text, "%s", "-n", "-e"):
		p.input = append(p.input, word)
		if p.inputNext {
			p.inputNext = false
			return
		}
	case p.first == "" && (text == "then" || text == "do" || text == "else" || text == "{"):
		return
	}
	// A bare $ is the start of a $(, where the word was split.
	if at, ok := p.next(text); ok && text[at:] != "$" {
		s.addValue(span{inner.from + at, inner.to}, literal)
	}
}

// wordEnd returns the end of the word at the start of part, and scans the quoted text in it.
func (s *scan) wordEnd(part span, depth int) int {
	text := s.text[:part.to]
	at := part.from
	for at < len(text) && !endsWord(text[at]) {
		size := 1
		if text[at] == '\\' {
			size = 2
		}
		// Inside quotes, \" is a quote of the inner command.
		if !isQuote(byteAt(text, at+size-1)) || size == 2 && depth == 0 {
			at += size
			continue
		}
		quote := text[at : at+size]
		end := quoteEnd(text, at+size, quote)
		if inner := strings.TrimSuffix(text[at+size:end], quote); depth < maxNesting && strings.IndexByte(inner, ' ') >= 0 {
			s.commands(span{at + size, at + size + len(inner)}, depth+1)
		}
		at = end
	}
	return min(at, len(text))
}
