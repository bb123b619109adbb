package files

import (
	"context"
	"strings"

	"github.com/weirflow/weir/node"
)

type fileToTextIn struct {
	File     node.File `json:"file" node:"port,required" doc:"The file to read, of 64 MiB at most."`
	Encoding string    `json:"encoding" node:"hidden" doc:"The file's, such as windows-1252. Without one, it is what the file declares, or else UTF-8."`
}

type fileToTextOut struct {
	Text string `json:"text" doc:"What the file holds."`
}

func fileToText() *node.Processor {
	return node.New("weir:file_to_text", func(ctx context.Context, in fileToTextIn) (fileToTextOut, error) {
		text, err := Source{File: &in.File, Encoding: in.Encoding}.read(ctx, nil)
		return fileToTextOut{text}, err
	}, node.ResolvesFlowTags, describe("File to Text", "mdi:file-document-outline", "Reads a file as text."))
}

type textToFileIn struct {
	Text      string `json:"text" node:"required" format:"multiline" doc:"What the file holds. It is written as UTF-8."`
	Name      string `json:"name" default:"text.txt" doc:"The file's name."`
	MediaType string `json:"media_type" node:"hidden" doc:"Without one, it is taken from the name."`
}

func textToFile() *node.Processor {
	return node.New("weir:text_to_file", func(ctx context.Context, in textToFileIn) (written, error) {
		return create(ctx, in.Name, ".txt", in.MediaType, strings.NewReader(in.Text))
	}, node.ResolvesFlowTags, describe("Text to File", "mdi:file-document-plus-outline", "Makes a file of a text."))
}
