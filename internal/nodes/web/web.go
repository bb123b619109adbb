// Package web holds the nodes that call other services over HTTP, and those that they call.
package web

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{httpRequest(), callAndWait(), formFeed(), webhookTrigger(), respond()}
}
