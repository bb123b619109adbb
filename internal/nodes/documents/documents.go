// Package documents holds the nodes that store and search texts.
package documents

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor { return nil }
