package inout

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type triggerIn struct {
	Event   *value.Object `json:"__event__" node:"closed"`
	Variant string        `json:"variant" node:"closed" default:"start" doc:"How the editor draws the node."`
}

type triggerOut struct {
	Data       *value.Object `json:"data" doc:"The whole event. It is empty in a run that no event started."`
	Cron       *value.Object `json:"cron,omitzero" node:"hidden" doc:"The schedule that fired, for a cron event."`
	User       *value.Object `json:"user,omitzero" node:"hidden" doc:"The account, for a user event."`
	Form       *value.Object `json:"form,omitzero" node:"hidden" doc:"The form, for a form event."`
	FormID     string        `json:"form_id,omitzero" node:"hidden" title:"Form ID" doc:"The form's id, for a form event."`
	FormState  *value.Object `json:"form_state,omitzero" node:"hidden" doc:"The form's state, for a form event."`
	FormValues *value.Object `json:"form_values,omitzero" node:"hidden" doc:"What was entered, for a form event."`
}

func trigger() *node.Processor {
	return node.New("flowdrop_trigger:trigger", unpackEvent, node.IsStart, node.IsTrigger, node.Description{
		Label:    "Trigger",
		Summary:  "Starts a run when an event happens, and gives the event.",
		Category: "inputs",
		Icon:     "mdi:flash-outline",
		Visuals:  []string{"terminal", "default", "simple"},
	})
}

func unpackEvent(_ context.Context, in triggerIn) (triggerOut, error) {
	event := in.Event.Clone()
	return triggerOut{
		Data:       event,
		Cron:       event.Object("cron"),
		User:       event.Object("user"),
		Form:       event.Object("form"),
		FormID:     value.Text(event.Get("form_id")),
		FormState:  event.Object("form_state"),
		FormValues: event.Object("form_values"),
	}, nil
}
