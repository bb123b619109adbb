package v1

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// Checkpoint is a point from which a new run can go on.
type Checkpoint struct {
	ID       string        `json:"id"`
	ParentID string        `json:"parent_id,omitzero" doc:"The one before it."`
	NodeID   string        `json:"node_id" doc:"The node that had just finished, or workflow_end."`
	At       time.Time     `json:"at"`
	Status   engine.Status `json:"status,omitzero" enum:"completed,failed,cancelled,max_iterations_exceeded" doc:"Only at the end."`
	State    *value.Object `json:"state,omitzero" doc:"What the nodes shared. Absent in a list."`
}

// CheckpointPage is a part of a run's checkpoints, oldest first.
type CheckpointPage struct {
	Items []Checkpoint `json:"items"`
	Next  string       `json:"next,omitzero" doc:"The value of after for the next page."`
}

func checkpointOf(c *service.Checkpoint) Checkpoint {
	return Checkpoint{c.ID, c.ParentID, c.NodeID, c.At.Time(), c.Status, c.State}
}

func (d *doors) checkpoints() {
	add(d, door{route: "GET /runs/{id}/checkpoints", id: "listCheckpoints", summary: "List a run's checkpoints", need: viewJobs},
		func(ctx context.Context, in *struct {
			ByID
			Paged
			After string `query:"after"`
		},
		) (*CheckpointPage, error) {
			checkpoints, err := d.Checkpoints(ctx, in.ID, in.After, in.Limit+1)
			items, next := cutPage(api.Project(checkpoints, checkpointOf), in.Limit, func(c Checkpoint) string { return c.ID })
			return &CheckpointPage{items, next}, err
		})
	add(d, door{route: "GET /checkpoints/{id}", id: "getCheckpoint", summary: "Get a checkpoint with its state", need: viewJobs},
		func(ctx context.Context, in *ByID) (*Checkpoint, error) {
			c, err := d.Checkpoint(ctx, in.ID)
			if err != nil {
				return nil, err
			}
			return new(checkpointOf(c)), nil
		})
}
