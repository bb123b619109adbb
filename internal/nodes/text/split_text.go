package text

import (
	"context"
	"iter"
	"regexp"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/weirflow/weir/internal/nodes/size"
	"github.com/weirflow/weir/node"
)

type splitIn struct {
	Text      string `json:"text" format:"multiline" doc:"The text to cut."`
	Method    string `json:"method" node:"hidden" default:"words" enum:"words,characters,sentences,paragraphs" doc:"The unit. A character is what a reader sees as one, a sentence ends at . ! or ? before a space, and a paragraph at a blank line."`
	ChunkSize int    `json:"chunkSize" node:"hidden" default:"100" min:"1" doc:"How many units go in each chunk."`
	Separator string `json:"separator" node:"hidden" default:" " doc:"What parts words. One space stands for any white space."`
}

type splitOut struct {
	Chunks      []any  `json:"chunks" doc:"The pieces, each as it stood in the text."`
	TotalChunks int    `json:"total_chunks" node:"hidden" doc:"How many there are."`
	ChunkSize   int    `json:"chunk_size" node:"hidden" doc:"As given."`
	Method      string `json:"method" node:"hidden" doc:"As given."`
}

func splitText() *node.Processor {
	return node.New("flowdrop_node_processor:split_text", split, node.ResolvesFlowTags,
		describe("Split Text", "processing", "mdi:content-cut", "Cuts text into chunks of words, characters, sentences or paragraphs."))
}

func split(_ context.Context, in splitIn) (splitOut, error) {
	out := splitOut{ChunkSize: in.ChunkSize, Method: in.Method}
	if in.Text == "" {
		return out, nil
	}
	text, units := in.units()
	var start, end, held int
	for from, to := range units {
		if held == 0 {
			start = from
		}
		if end, held = to, held+1; held >= in.ChunkSize {
			out.Chunks, held = append(out.Chunks, text[start:end]), 0
		}
		if len(out.Chunks) > size.Items {
			break
		}
	}
	if held > 0 {
		out.Chunks = append(out.Chunks, text[start:end])
	}
	out.TotalChunks = len(out.Chunks)
	return out, size.CheckItems(out.TotalChunks)
}

// In each of these, the group is the gap between two units.
var (
	wordGap      = regexp.MustCompile(`([\s\p{Z}]+)`)
	sentenceGap  = regexp.MustCompile(`(?:[.!?…]["'”’»)\]]*)([\s\p{Z}]+)|[。！？]+[」』”）]*([\s\p{Z}]*)`)
	paragraphGap = regexp.MustCompile(`([ \t]*(?:(?:\r?\n[ \t]*)+\r?\n|\r\r+))`)
)

// units returns the text to cut, and where each of its units starts and ends.
func (in splitIn) units() (string, iter.Seq2[int, int]) {
	gap := wordGap
	switch {
	case in.Method == "characters":
		return in.Text, characters(in.Text)
	case in.Method == "sentences":
		gap = sentenceGap
	case in.Method == "paragraphs":
		gap = paragraphGap
	case in.Separator != " " && in.Separator != "":
		return in.Text, separated(in.Text, in.Separator)
	}
	text := strings.TrimSpace(in.Text)
	return text, between(text, gap)
}

func characters(text string) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for graphemes := uniseg.NewGraphemes(text); graphemes.Next(); {
			if !yield(graphemes.Positions()) {
				return
			}
		}
	}
}

func separated(text, separator string) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		from := 0
		for piece := range strings.SplitSeq(text, separator) {
			if !yield(from, from+len(piece)) {
				return
			}
			from += len(piece) + len(separator)
		}
	}
}

func between(text string, gap *regexp.Regexp) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from := 0; from < len(text); {
			to, next := len(text), len(text)
			if found := gap.FindStringSubmatchIndex(text[from:]); found != nil {
				to, next = from+max(found[2], found[len(found)-2]), from+found[1]
			}
			if !yield(from, to) {
				return
			}
			from = next
		}
	}
}
