// Package inout holds the nodes by which data enters and leaves a run.
package inout

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{textInput(), textOutput(), chatInput(), chatOutput(), trigger(), invokeTrigger()}
}
