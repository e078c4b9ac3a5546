package pairs

import (
	"iter"
	"strings"

	"github.com/klauspost/compress/s2"
)

const blockBytes = 256 << 10

// Found is a list of pairs. It keeps them compressed, since they are all that grows with a log.
type Found struct {
	count int
	// A block holds each record on a line of its own. The last block is still open.
	blocks [][]byte
	open   []byte
}

func (f *Found) add(pair Pair) {
	f.count++
	if f.open = append(f.open, pair.allowed+"\n"+pair.rejected+"\n"...); len(f.open) >= blockBytes {
		f.blocks, f.open = append(f.blocks, append([]byte{}, s2.Encode(nil, f.open)...)), f.open[:0]
	}
}

// Len returns the number of pairs.
func (f *Found) Len() int { return f.count }

// All yields the pairs and their indexes, by time of rejection.
func (f *Found) All() iter.Seq2[int, Pair] {
	return func(yield func(int, Pair) bool) {
		index := 0
		for i := range len(f.blocks) + 1 {
			block := f.open
			if i < len(f.blocks) {
				block, _ = s2.Decode(nil, f.blocks[i]) // add wrote it
			}
			for rest := string(block); rest != ""; index++ {
				var pair Pair
				pair.allowed, rest, _ = strings.Cut(rest, "\n")
				pair.rejected, rest, _ = strings.Cut(rest, "\n")
				if !yield(index, pair) {
					return
				}
			}
		}
	}
}
