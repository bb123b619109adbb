// Package conversation holds the nodes that shape lists of messages.
package conversation

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{messageFromText(), messageAssemble(), conversationNormalize(), declineSynthesize()}
}

func describe(label, summary, icon string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "processing", Icon: icon, Tool: true}
}
