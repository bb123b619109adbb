// Package agent holds the nodes that let a model use tools.
package agent

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor { return nil }
