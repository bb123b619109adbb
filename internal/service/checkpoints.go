package service

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/value"
)

// EndCheckpoint stands for the node of a run's last checkpoint.
const EndCheckpoint = "workflow_end"

// Checkpoint is a position in a run's journal: after a job, or at the end (SG-11).
type Checkpoint struct {
	ID, ParentID, NodeID string
	At                   engine.Instant
	// Status is empty while the run is live (INT-13).
	Status engine.Status
	// State is what the nodes shared then, masked. It is nil in a list.
	State *value.Object
}

func noCheckpoint() *Refusal {
	return Refuse(NotFound, "CHECKPOINT_NOT_FOUND", "There is no such checkpoint.")
}

// checkpointAt gives nil for a record that makes none.
func checkpointAt(runID string, position int64, record *engine.Record, parentID string) *Checkpoint {
	c := &Checkpoint{ID: runID + ":" + strconv.FormatInt(position, 10), ParentID: parentID, NodeID: record.Node, At: record.At}
	if record.Kind == engine.Ended {
		c.NodeID, c.Status = EndCheckpoint, record.Status
	} else if !record.InTurn() {
		return nil
	}
	return c
}

func positionOf(checkpointID string) (runID string, position int64) {
	runID, number, _ := strings.Cut(checkpointID, ":")
	position, _ = strconv.ParseInt(number, 10, 64) // No checkpoint is at 0.
	return runID, position
}

func (s *Service) checkpointed(ctx context.Context, runID string) (*Run, *definition, error) {
	run, err := s.RunWithData(ctx, runID)
	if err != nil {
		return nil, nil, err
	}
	d, err := s.definition(ctx, run.Definition)
	if err != nil {
		return nil, nil, err
	}
	return run, d, keepsCheckpoints(d)
}

func keepsCheckpoints(d *definition) error {
	if strategy := d.Plan.Settings.Strategy; !strategy.Checkpoints {
		return Refuse(Conflict, "NO_CHECKPOINTS", "The workflow %q runs on the %s strategy, which has no checkpoints or threads.", d.WorkflowID, strategy.Name())
	}
	return nil
}

// Checkpoints lists a run's, oldest first, from after one of them or else from the start.
func (s *Service) Checkpoints(ctx context.Context, runID, after string, limit int) (page []*Checkpoint, err error) {
	run, _, err := s.checkpointed(ctx, runID)
	if err != nil {
		return nil, err
	}
	of, position := positionOf(after)
	if after != "" && (of != runID || position <= 0) {
		return nil, noCheckpoint()
	}
	for position < run.Records && len(page) < limit {
		events, err := s.store.Events(ctx, runID, position)
		if err != nil || len(events) == 0 {
			return page, err
		}
		for i := range events {
			position = events[i].Number
			if c := checkpointAt(runID, position, &events[i].Record, after); c != nil && len(page) < limit {
				page, after = append(page, c), c.ID
			}
		}
	}
	return page, nil
}

// history is a run's journal up to a checkpoint, secrets and all.
type history struct {
	*Checkpoint
	run        *Run
	definition *definition
	records    []engine.Record
}

func (s *Service) history(ctx context.Context, checkpointID string) (*history, error) {
	runID, position := positionOf(checkpointID)
	run, d, err := s.checkpointed(ctx, runID)
	if err != nil && RefusalOf(err).Reason == NotFound {
		return nil, noCheckpoint()
	} else if err != nil {
		return nil, err
	}
	records, _, err := s.store.Unmasked(ctx, runID, 0)
	if err != nil {
		return nil, err
	} else if position < 1 || position > int64(len(records)) {
		return nil, noCheckpoint()
	}
	h := &history{checkpointAt(runID, position, &records[position-1], ""), run, d, records[:position]}
	if h.Checkpoint == nil {
		return nil, noCheckpoint()
	}
	for i := range slices.Backward(records[:position-1]) {
		if parent := checkpointAt(runID, int64(i+1), &records[i], ""); parent != nil {
			h.ParentID = parent.ID
			break
		}
	}
	return h, nil
}

// Checkpoint builds one, with its state, from the journal.
func (s *Service) Checkpoint(ctx context.Context, id string) (*Checkpoint, error) {
	h, err := s.history(ctx, id)
	if err != nil {
		return nil, err
	}
	restored, err := s.engine.Restore(h.definition.Plan, nil, h.records, engine.Hooks{})
	if err != nil {
		return nil, err
	}
	h.State = restored.State()
	return h.Checkpoint, nil
}
