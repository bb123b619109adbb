package helper

import "github.com/weirflow/weir/node"

type noteIn struct {
	Content  string `json:"content" node:"setting" format:"multiline" doc:"The note, in Markdown."`
	NoteType string `json:"noteType" node:"setting" default:"info" enum:"info,warning,success,error,note" doc:"The note's colour and icon."`
}

func note() *node.Processor {
	return annotation[noteIn]("flowdrop_node_processor:note", node.Description{
		Label:    "Note",
		Summary:  "A comment on the canvas. It never runs.",
		Category: "helpers",
		Icon:     "mdi:note-text-outline",
		Visuals:  []string{"note"},
	})
}
