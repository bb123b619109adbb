package flowdrop

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const second = 1_000_000

func (d *doors) snapshots() {
	// FlowDrop's sources do not say which verb takes which spelling, so each takes both.
	for _, path := range []string{"^/api/flowdrop-runtime/snapshot", "^/api/flowdrop-runtime/snapshots"} {
		d.add("GET "+path, viewJobs, d.listSnapshots)
		d.add("POST "+path, service.Need{service.ExecuteWorkflows}, d.saveSnapshot)
		d.add("GET "+path+"/{id}", viewJobs, func(r request) (any, error) { return oneSnapshot(d.SavedSnapshot(r.Context(), r.id())) })
		d.add("DELETE "+path+"/{id}", service.Need{service.CancelAnyRun, service.CancelOwnRun}, func(r request) (any, error) {
			if err := d.DeleteSnapshot(r.Context(), r.id()); err != nil {
				return nil, err
			}
			return value.ObjectOf("message", "Snapshot deleted", "execution_id", r.id()), nil
		})
	}
	d.add("DELETE ^/api/flowdrop-runtime/snapshots", service.Need{service.CancelAnyRun}, func(r request) (any, error) {
		if _, err := r.query("status"); err != nil {
			return nil, err
		}
		deleted, err := d.CleanSnapshots(r.Context(), store.Time(r.number("older_than", 0, 0, lastSecond))*second, r.URL.Query()["status"]...)
		return value.ObjectOf("deleted", deleted), err
	})
	d.add("GET /pipeline/{id}/snapshot", viewJobs, func(r request) (any, error) { return oneSnapshot(d.RunSnapshot(r.Context(), r.id())) })
}

// lastSecond is in the year 9999.
const lastSecond = 253402300799

func (d *doors) listSnapshots(r request) (_ any, err error) {
	var filter store.SnapshotFilter
	for name, field := range map[string]*string{"workflow_id": &filter.WorkflowID, "thread_id": &filter.ThreadID, "status": &filter.Status} {
		if *field, err = r.query(name); err != nil {
			return nil, err
		}
	}
	limit, offset := r.number("limit", usualPage, 0, largestPage), r.offset() // This door alone takes 0 (API-6).
	rows, total, err := d.SavedSnapshots(r.Context(), filter, limit, offset)
	return page(api.Project(rows, func(s *store.SavedSnapshot) any {
		return value.ObjectOf("entity_id", s.ID, "execution_id", s.ExecutionID, "workflow_id", s.WorkflowID, "status", s.Status,
			"thread_id", orNull(s.ThreadID), "created", s.CreatedAt.Time().Unix(), "changed", s.ChangedAt.Time().Unix(), "node_count", s.NodeCount)
	}), total, limit, offset), err
}

func (d *doors) saveSnapshot(r request) (any, error) {
	body, err := r.body()
	if err != nil {
		return nil, err
	}
	snapshot, err := readSnapshot(cmp.Or(body.Object("snapshot"), body))
	if err != nil {
		return nil, err
	}
	saved, err := d.SaveSnapshot(r.Context(), snapshot)
	if err != nil {
		return nil, err
	}
	return success(http.StatusCreated, value.ObjectOf("entity_id", saved.ID, "execution_id", saved.ExecutionID)), nil
}

// oneSnapshot is in camelCase, inside an API whose own keys are not (SNAP-1).
func oneSnapshot(s *service.Snapshot, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	states := &value.Object{}
	for _, n := range s.Nodes {
		states.Set(n.NodeID, value.ObjectOf("nodeId", n.NodeID, "status", string(n.Status), "output", n.Output, "error", orNull(n.Error),
			"injected", n.Injected, "executionOrder", n.Order, "visual_type", orNull(n.VisualType), "metadata", n.Metadata.Clone()))
	}
	return value.ObjectOf("snapshot", value.ObjectOf(
		"workflowId", s.WorkflowID, "workflowVersion", s.WorkflowVersion, "executionId", s.ExecutionID, "status", s.Status,
		"nodeStates", states, "initialInput", s.Inputs.Clone(), "iterationCount", s.Iterations, "threadId", orNull(s.ThreadID),
		"metadata", s.Metadata.Clone(), "createdAt", s.CreatedAt.Time().Unix(), "updatedAt", s.UpdatedAt.Time().Unix(),
	)), nil
}

// fields reads members that may be spelt in either casing, and keeps the first fault.
type fields struct {
	object *value.Object
	fault  *error
}

// field takes a name in snake_case. It gives the zero value for a member that is absent or null.
func field[T any](f fields, name string) T {
	given := f.object.Get(name)
	if given == nil {
		words := strings.Split(name, "_")
		for i, word := range words[1:] {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
		given = f.object.Get(strings.Join(words, ""))
	}
	if list, isList := given.([]any); isList && len(list) == 0 {
		given = &value.Object{}
	}
	v, fits := given.(T)
	if !fits && given != nil && *f.fault == nil {
		*f.fault = service.Refuse(service.Invalid, "INVALID_SNAPSHOT", "The snapshot's %q cannot be of the type %s.", name, value.TypeOf(given))
	}
	return v
}

func readSnapshot(document *value.Object) (_ *service.Snapshot, err error) {
	f := fields{document, &err}
	timeOf := func(name string) store.Time {
		return store.Time(min(max(field[int64](f, name), 0), lastSecond)) * second
	}
	s := &service.Snapshot{
		WorkflowID: field[string](f, "workflow_id"), WorkflowVersion: field[string](f, "workflow_version"),
		ExecutionID: field[string](f, "execution_id"), Status: cmp.Or(field[string](f, "status"), "running"),
		Inputs: field[*value.Object](f, "initial_input"), Iterations: field[int64](f, "iteration_count"),
		ThreadID: field[string](f, "thread_id"), Metadata: field[*value.Object](f, "metadata"),
		CreatedAt: timeOf("created_at"), UpdatedAt: timeOf("updated_at"),
	}
	for id, given := range field[*value.Object](f, "node_states").All() {
		state, isObject := asObject(given)
		if !isObject {
			return nil, service.Refuse(service.Invalid, "INVALID_SNAPSHOT", "The state of the node %.80q must be an object.", id)
		}
		f := fields{state, &err}
		n := service.NodeSnapshot{
			NodeID: id, Status: cmp.Or(service.JobStatus(field[string](f, "status")), service.JobIdle), Output: field[*value.Object](f, "output"),
			Error: field[string](f, "error"), Injected: field[bool](f, "injected"), Metadata: field[*value.Object](f, "metadata"),
			VisualType: cmp.Or(field[string](f, "visual_type"), field[string](f, "node_type")), // STORE-13
		}
		if order, isWhole := field[any](f, "execution_order").(int64); isWhole {
			n.Order = &order
		}
		s.Nodes = append(s.Nodes, n)
	}
	return s, err
}
