package helper

import "github.com/weirflow/weir/node"

type ideaIn struct {
	Title       string `json:"instanceTitle" node:"setting" title:"Title" default:"New Idea" doc:"The heading of the box."`
	Description string `json:"instanceDescription" node:"setting" title:"Description" format:"multiline" doc:"The text in the box."`
	Icon        string `json:"icon" node:"setting" default:"mdi:lightbulb-outline" doc:"The Iconify name of its icon."`
	Color       string `json:"color" node:"setting" default:"#6366f1" doc:"Its colour, as CSS writes it."`
	Left        bool   `json:"enableLeftPort" node:"setting" default:"true" doc:"Show a connector on the left."`
	Right       bool   `json:"enableRightPort" node:"setting" default:"true" doc:"Show a connector on the right."`
	Top         bool   `json:"enableTopPort" node:"setting" default:"false" doc:"Show a connector at the top."`
	Bottom      bool   `json:"enableBottomPort" node:"setting" default:"false" doc:"Show a connector at the bottom."`
}

func idea() *node.Processor {
	return annotation[ideaIn]("flowdrop_node_processor:idea", node.Description{
		Label:    "Idea",
		Summary:  "A box that stands for a step not yet built. It never runs.",
		Category: "helpers",
		Icon:     "mdi:lightbulb-outline",
		Visuals:  []string{"idea"},
	})
}
