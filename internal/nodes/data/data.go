// Package data holds the nodes that pick values apart and put them together.
package data

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{
		dataMapper(), dataExtractor(), dataShaper(), getWorkflowData(), dataOperations(),
		dataToDataframe(), dataframeOperations(), dataToJSON(), jsonToData(), messageToData(),
	}
}

func describe(label, icon, summary string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "data", Icon: icon, Tool: true, UnifiedPorts: true}
}
