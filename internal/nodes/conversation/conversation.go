// Package conversation holds the nodes that shape lists of messages.
package conversation

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor { return nil }
