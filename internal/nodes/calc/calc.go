// Package calc holds the nodes that work out numbers, dates and series.
package calc

import (
	"github.com/weirflow/weir/node"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{calculator(), dateTime(), numberRange(), repeat()}
}

func describe(label, icon, summary string) node.Description {
	return node.Description{
		Label: label, Summary: summary, Category: "tools", Icon: icon,
		Visuals: []string{"default", "tool"}, Tool: true, UnifiedPorts: true,
	}
}
