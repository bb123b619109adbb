// Package text holds the nodes that reshape text.
package text

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{
		promptTemplate(), textProcessor(), textReplace(), splitText(), regexExtractor(),
		htmlToMarkdown(), markdownToHTML(), markdownExtractor(),
	}
}

func describe(label, category, icon, summary string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: category, Icon: icon, Tool: true, UnifiedPorts: true}
}
