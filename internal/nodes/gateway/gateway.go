// Package gateway holds the nodes that choose which way a run goes.
package gateway

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{booleanGateway(), ifElse(), switchGateway(), aOrB(), condition()}
}

func describe(label, icon, summary string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "logic", Icon: icon, Visuals: []string{"gateway"}}
}
