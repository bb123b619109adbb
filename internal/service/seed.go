package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/value"
)

// Seed is earlier work for a new run to go on from. The first that is given wins (SG-12).
type Seed struct {
	Snapshot   *Snapshot `json:"snapshot,omitzero"`
	Checkpoint string    `json:"checkpoint,omitzero"`
	Thread     string    `json:"thread,omitzero"`
}

func (s *Service) seed(ctx context.Context, d *definition, launch *worker.Launch, from Seed) (err error) {
	if len(from.Thread) > longestKey {
		return Refuse(Invalid, "INVALID_THREAD", "A thread's id has at most %d bytes.", longestKey)
	} else if from.Checkpoint != "" && from.Snapshot == nil || from.Thread != "" {
		if err := keepsCheckpoints(d); err != nil {
			return err
		}
	}
	thread := store.Thread{WorkflowID: d.WorkflowID, OwnerID: launch.Origin.OwnerID, ID: from.Thread}
	follows := engine.NewID() // A snapshot or a checkpoint needs nothing of the thread's earlier runs.
	switch {
	case from.Snapshot != nil:
		err = seedFromSnapshot(ctx, d, launch, from.Snapshot)
	case from.Checkpoint != "":
		err = s.seedFromCheckpoint(ctx, d, launch, from.Checkpoint)
	case from.Thread != "":
		launch.State, follows, err = s.threadState(ctx, thread)
	}
	if err != nil || from.Thread == "" {
		return err
	} else if err := d.Plan.CheckInputs(launch.Inputs); err != nil {
		return err
	}
	launch.RunID, launch.Thread = engine.NewID(), from.Thread
	err = s.store.Write(ctx, func(tx *store.Tx) error { return tx.JoinThread(thread, launch.RunID, follows) })
	return instead(err, store.ErrConflict, Refuse(Conflict, "THREAD_BUSY", "Another run of the thread has just started. Let it end, or cancel it."))
}

// mayDictate is for outputs that no published run produced. Whoever supplies
// those can pass an approval or feed any node, as an author can in a test.
func mayDictate(ctx context.Context, d *definition) error {
	actor, err := Allow(ctx, EditWorkflows)
	if err != nil {
		return err
	}
	return guard(actor, d.Plan.Graph.Catalog, nil, d.Plan.Graph.Workflow)
}

// seedFromSnapshot refuses what it cannot honour, since starting afresh would repeat side effects (INT-15).
func seedFromSnapshot(ctx context.Context, d *definition, launch *worker.Launch, snapshot *Snapshot) error {
	if err := mayDictate(ctx, d); err != nil {
		return err
	}
	id, strategy := snapshot.ExecutionID, d.Plan.Settings.Strategy
	problems := snapshot.problemsFor(d.Plan)
	switch {
	case slices.Contains([]engine.Status{engine.StatusCompleted, engine.StatusFailed, engine.StatusCancelled, engine.StatusExceeded}, engine.Status(snapshot.Status)):
		return Refuse(Conflict, "SNAPSHOT_TERMINAL", "The snapshot %q is %s, so it cannot be resumed.", id, snapshot.Status)
	case strategy.CallerWaits && !strategy.Checkpoints:
		return Refuse(Conflict, "SNAPSHOT_NOT_CONSUMABLE", "The %s strategy cannot go on from the snapshot %q.", strategy.Name(), id)
	case snapshot.WorkflowID != d.WorkflowID:
		return Refuse(Conflict, "SNAPSHOT_NOT_CONSUMABLE", "The snapshot %q is of the workflow %q.", id, snapshot.WorkflowID)
	case problems.HasErrors():
		return &Refusal{Unprocessable, "SNAPSHOT_INVALID", fmt.Sprintf("The snapshot %q does not fit the workflow.", id), problems}
	}
	for _, warning := range problems {
		launch.Warnings = append(launch.Warnings, warning.Code+": "+warning.Message)
	}
	if launch.SeededFrom, launch.Reuse = id, map[string][]engine.Outcome{}; launch.Inputs.Len() == 0 {
		launch.Inputs = snapshot.Inputs
	}
	for _, state := range snapshot.Nodes {
		switch n := d.Plan.Node(state.NodeID); {
		case state.Status != JobCompleted:
		case n == nil:
			launch.Warnings = append(launch.Warnings, fmt.Sprintf("The snapshot's output for %q is not used, because that node never runs.", state.NodeID))
		case n.Body != nil || n.Iterates != nil:
			return Refuse(Conflict, "SNAPSHOT_NOT_CONSUMABLE", "The snapshot %q has only the last round of %q, which is in a loop. Go on from a checkpoint.", id, n.ID)
		default:
			launch.Reuse[n.ID] = []engine.Outcome{{Outputs: orEmpty(state.Output), TimedOut: state.Metadata.Get("timed_out") == true}}
		}
	}
	return nil
}

func (s *Service) seedFromCheckpoint(ctx context.Context, d *definition, launch *worker.Launch, id string) error {
	h, err := s.history(ctx, id)
	switch {
	case err != nil && RefusalOf(err).Reason == NotFound:
		launch.Warnings = []string{fmt.Sprintf("There is no checkpoint %.80q, so the run started afresh.", id)}
		return nil
	case err != nil:
		return err
	case h.Status != "":
		return Refuse(Conflict, "CHECKPOINT_TERMINAL", "The checkpoint %q is the end of a run that is %s, so it cannot be resumed.", id, h.Status)
	case h.run.WorkflowID != d.WorkflowID || structureOf(h.definition.Plan.Graph.Workflow) != structureOf(d.Plan.Graph.Workflow):
		return Refuse(Conflict, "CHECKPOINT_STALE", "The checkpoint %q is of another workflow, or of this one before it changed.", id)
	case launch.Inputs.Len() > 0: // An approval of some inputs is none of others.
		return Refuse(Invalid, "INVALID_INPUTS", "A run that goes on from a checkpoint has that run's inputs, and takes no others.")
	case h.run.Version == 0:
		if err := mayDictate(ctx, d); err != nil {
			return err
		}
	}
	first := h.records[0].Launch
	launch.Launch = engine.Launch{
		Inputs: first.Inputs, Message: first.Message, Event: first.Event, Trigger: first.Trigger, State: first.State,
		SeededFrom: id, Reuse: map[string][]engine.Outcome{},
	}
	launch.Origin.RerunOf = h.run.ID
	for _, r := range h.records {
		if launch.Secrets = append(launch.Secrets, r.Secrets...); r.InTurn() && !stopped(r) {
			launch.Reuse[r.Node] = append(launch.Reuse[r.Node], engine.Outcome{Outputs: r.Outputs, Failure: r.Failure, TimedOut: r.TimedOut})
		}
	}
	return nil
}

// threadState keeps what the thread has gathered, masked, and nothing of how or where its last run ended.
func (s *Service) threadState(ctx context.Context, thread store.Thread) (state *value.Object, lastRun string, err error) {
	last, err := s.store.LatestRun(ctx, thread)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, "", nil
	case err != nil:
		return nil, "", err
	case !last.Status.Final():
		return nil, "", Refuse(Conflict, "THREAD_BUSY", "The thread's last run, %s, is %s. Let it end, or cancel it.", last.ID, last.Status)
	}
	d, err := s.definition(ctx, last.Definition)
	if err != nil {
		return nil, "", err
	}
	records, _, err := s.store.Unmasked(ctx, last.ID, 0)
	if err != nil {
		return nil, "", err
	}
	restored, err := s.engine.Restore(d.Plan, nil, records, engine.Hooks{})
	if err != nil {
		return nil, "", err
	}
	state = restored.State()
	return value.ObjectOf("messages", state.Get("messages"), "data", state.Get("data"), "metadata", state.Get("metadata")), last.ID, nil
}
