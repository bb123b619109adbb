package inout

import (
	"cmp"
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// InvokeTopic offers a workflow to outside platforms. They are shown the
// trigger's settings "payload_schema" and "required_fields".
const InvokeTopic = "weir:invoke"

type invokeIn struct {
	Event    *value.Object `json:"__event__" node:"closed"`
	Schema   *value.Object `json:"payload_schema" node:"setting" default:"{}" doc:"A JSON Schema, from whose properties the caller makes its form. Weir does not enforce it."`
	Required []string      `json:"required_fields" node:"setting" default:"[]" doc:"The fields that the caller should insist on."`
}

type invokeOut struct {
	Payload *value.Object `json:"payload" doc:"What the caller sent."`
}

func invokeTrigger() *node.Processor {
	return node.New("weir:invoke_trigger", takePayload, node.ListensTo(func(*value.Object) []string { return []string{InvokeTopic} }), node.Description{
		Label:    "Invoke Trigger",
		Summary:  "Offers the workflow to an outside automation platform, which starts it and polls for the result.",
		Category: "inputs",
		Icon:     "mdi:connection",
	})
}

// takePayload takes a sample that has no "payload" as one.
func takePayload(_ context.Context, in invokeIn) (invokeOut, error) {
	return invokeOut{cmp.Or(in.Event.Object("payload"), in.Event).Clone()}, nil
}
