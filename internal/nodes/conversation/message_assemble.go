package conversation

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type assembleIn struct {
	Ports  []node.Port   `json:"dynamicInputs" node:"setting" default:"[]" title:"Inputs" doc:"The inputs, in the order of their messages."`
	Values *value.Object `node:"dynamic"`
}

type assembleOut struct {
	Messages []any `json:"messages" lane:"messages" doc:"The messages of all the inputs."`
}

func messageAssemble() *node.Processor {
	return node.New("flowdrop_node_processor:message_assemble", assemble,
		describe("Assemble Messages", "Joins several messages, or lists of them, into one conversation.", "mdi:playlist-plus"))
}

func assemble(_ context.Context, in assembleIn) (assembleOut, error) {
	messages := []any{}
	for _, port := range in.Ports {
		switch given := in.Values.Get(port.Name).(type) {
		case nil:
		case []any:
			messages = append(messages, given...)
		case *value.Object:
			if given.Len() > 0 { // An empty one is how message_from_text says nothing (MEM-16).
				messages = append(messages, given)
			}
		default:
			return assembleOut{}, node.Invalid("The input %q got %s, and not a message. Put a message_from_text node before it.", port.Name, value.TypeOf(given))
		}
	}
	return assembleOut{messages}, nil
}
