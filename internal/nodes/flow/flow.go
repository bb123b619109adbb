// Package flow holds the nodes that repeat, gather, remember and stop.
package flow

import (
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{forEach(), stateStorage(), stop(), merge(), join()}
}

// namedInputs are the ports that an author adds to a node, and their values.
type namedInputs struct {
	Ports  []node.Port   `json:"dynamicInputs" node:"setting,verbatim" title:"Inputs" default:"[]" doc:"The node's input ports, in order."`
	Values *value.Object `node:"dynamic"`
}
