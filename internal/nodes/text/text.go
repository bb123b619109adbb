// Package text holds the nodes that reshape text.
package text

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{promptTemplate(), textProcessor(), htmlToMarkdown()}
}
