// Package memory holds the nodes that remember things between jobs, runs and turns.
package memory

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor { return nil }
