package v1

import (
	"context"
	"net/http"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// Hook is where a node takes requests.
type Hook struct {
	NodeID string `json:"node_id"`
	Token  string `json:"token"`
	URL    string `json:"url"`
	Live   bool   `json:"live" doc:"Whether the published version has the node."`
}

// HookList has one for each node with an address, in the draft or in what is published.
type HookList struct {
	Items []Hook `json:"items"`
}

// TestListener waits for one event of a draft's trigger.
type TestListener struct {
	Generation string        `json:"generation"`
	Status     string        `json:"status" enum:"listening,captured,expired,closed" doc:"One that is closed has been stopped, or replaced by a newer generation."`
	ExpiresAt  time.Time     `json:"expires_at,omitzero"`
	Refusal    string        `json:"refusal,omitzero" doc:"Why the last request was not taken."`
	Event      *value.Object `json:"event,omitzero" doc:"To test with it, launch the draft with this event."`
}

// ByNode is the input of an operation on one node of a workflow.
type ByNode struct {
	ByID
	Node string `path:"node"`
}

type byGeneration struct {
	ByNode
	Generation string `path:"generation"`
}

func hookOf(h service.Hook) Hook { return Hook(h) }

func listenerOf(l *service.TestListener, err error) (*TestListener, error) {
	if err != nil {
		return nil, err
	}
	return &TestListener{l.Generation, l.Status, timeOf(l.ExpiresAt), l.Refusal, l.Event}, nil
}

func (d *doors) hooks() {
	const listeners = "/workflows/{id}/nodes/{node}/listeners"
	edit := service.Need{service.EditWorkflows}
	add(d, door{route: "GET /workflows/{id}/hooks", id: "listHooks", summary: "List the addresses at which a workflow takes requests", need: edit},
		func(ctx context.Context, in *ByID) (*HookList, error) {
			hooks, err := d.Hooks(ctx, in.ID)
			return &HookList{api.Project(hooks, hookOf)}, err
		})
	add(d, door{route: "POST /workflows/{id}/hooks/{node}/regenerate", id: "regenerateToken", summary: "Give a node a new address, and end its old one at once", need: edit},
		func(ctx context.Context, in *ByNode) (*Hook, error) {
			hook, err := d.RegenerateToken(ctx, in.ID, in.Node)
			return (*Hook)(hook), err
		})
	add(d, door{route: "POST " + listeners, id: "listen", summary: "Have a trigger of the saved draft wait for one event", need: edit, status: http.StatusCreated},
		func(ctx context.Context, in *ByNode) (*TestListener, error) {
			return listenerOf(d.Listen(ctx, in.ID, in.Node))
		})
	add(d, door{route: "GET " + listeners + "/{generation}", id: "getListener", summary: "See whether that event has come", need: edit},
		func(ctx context.Context, in *byGeneration) (*TestListener, error) {
			return listenerOf(d.Listener(ctx, in.ID, in.Node, in.Generation))
		})
	addWhole(d, door{route: "DELETE " + listeners + "/{generation}", id: "stopListening", summary: "Stop one generation, and leave a newer one open", need: edit},
		func(ctx context.Context, in *byGeneration) (*nothing, error) {
			return nil, d.StopListening(ctx, in.ID, in.Node, in.Generation)
		})
}
