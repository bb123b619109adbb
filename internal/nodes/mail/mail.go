// Package mail holds the nodes that tell people something.
package mail

import "github.com/weirflow/weir/node"

// Nodes returns the family's processors.
func Nodes() []*node.Processor { return []*node.Processor{sendEmail(), messenger()} }
