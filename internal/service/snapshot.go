package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Snapshot is a run's progress as a document, with one state for each node. Its JSON form is a stored format.
type Snapshot struct {
	WorkflowID string `json:"workflow_id"`
	// WorkflowVersion is a digest of the structure. An empty one fits any.
	WorkflowVersion string         `json:"workflow_version"`
	ExecutionID     string         `json:"execution_id"`
	Status          string         `json:"status"`
	Nodes           []NodeSnapshot `json:"nodes"`
	Inputs          *value.Object  `json:"inputs"`
	Iterations      int64          `json:"iterations"`
	ThreadID        string         `json:"thread_id"`
	Metadata        *value.Object  `json:"metadata"`
	CreatedAt       store.Time     `json:"created_at"`
	UpdatedAt       store.Time     `json:"updated_at"`
}

// NodeSnapshot is where a node's newest job stands.
type NodeSnapshot struct {
	NodeID string    `json:"node_id"`
	Status JobStatus `json:"status"`
	// Output is only for one that completed, and Error for one that failed.
	Output     *value.Object `json:"output"`
	Error      string        `json:"error"`
	Injected   bool          `json:"injected"`
	Order      *int64        `json:"order"`
	VisualType string        `json:"visual_type"`
	Metadata   *value.Object `json:"metadata"`
}

// Completed counts the nodes that have.
func (snapshot *Snapshot) Completed() (count int) {
	for _, state := range snapshot.Nodes {
		if state.Status == JobCompleted {
			count++
		}
	}
	return count
}

// JobIdle is FlowDrop's word for a node that has no job yet.
const JobIdle JobStatus = "idle"

// structureOf ignores whatever only changes how a workflow is drawn (INT-7).
func structureOf(w *workflow.Workflow) string {
	nodes := &value.Object{}
	for _, n := range w.Nodes {
		settings := n.Settings().Clone()
		for _, drawn := range []string{"instanceTitle", "instanceDescription", catalog.SettingVisual} {
			settings.Delete(drawn)
		}
		nodes.Set(n.ID, []any{n.Type, settings})
	}
	edges := make([]string, len(w.Edges))
	for i, e := range w.Edges {
		edges[i] = value.JSON([]any{e.Source, e.SourcePort(), e.Target, e.TargetPort()})
	}
	slices.Sort(edges)
	return digest(value.ObjectOf("nodes", nodes, "edges", edges))[:16]
}

// RunSnapshot describes a run as it stands (INT-6). It is masked, and is not stored.
func (s *Service) RunSnapshot(ctx context.Context, runID string) (*Snapshot, error) {
	run, err := s.RunWithData(ctx, runID)
	if err != nil {
		return nil, err
	}
	d, err := s.definition(ctx, run.Definition)
	if err != nil {
		return nil, err
	}
	launched, err := s.store.Event(ctx, run.ID, 1)
	if err != nil {
		return nil, err
	}
	jobs, err := s.NewestJobs(ctx, run)
	return &Snapshot{
		WorkflowID: run.WorkflowID, WorkflowVersion: structureOf(d.Plan.Graph.Workflow), ExecutionID: run.ID, Status: string(run.Status),
		Nodes: nodeSnapshots(d.Plan, run, jobs), Inputs: launched.Launch.Inputs, ThreadID: launched.Launch.Thread,
		Metadata:  value.ObjectOf("orchestrator_type", d.Plan.Settings.Strategy.ID, "pipeline_id", run.ID),
		CreatedAt: run.StartedAt, UpdatedAt: cmp.Or(run.EndedAt, store.Now()),
	}, err
}

func nodeSnapshots(p *plan.Plan, run *Run, jobs []*Job) []NodeSnapshot {
	states := make([]NodeSnapshot, len(p.Nodes))
	for i, n := range p.Nodes {
		states[i] = NodeSnapshot{NodeID: n.ID, Status: JobIdle, VisualType: cmp.Or(n.Settings().Text(catalog.SettingVisual), n.Kind.Stored.Text("visual_type"))}
		if run.Status.Final() {
			states[i].Status = JobSkipped
		}
	}
	for _, job := range jobs {
		state := &states[p.Node(job.Node).Rank]
		state.Status, state.Order, state.Metadata = job.Status, new(int64(job.Job)), value.ObjectOf("job_id", job.ID)
		switch job.Status {
		case JobCompleted:
			if state.Output, state.Injected = orEmpty(job.Finished.Outputs), job.Finished.Reused; job.Finished.TimedOut {
				state.Metadata.Set("timed_out", true)
			}
		case JobFailed:
			state.Error = job.Finished.Failure.Message
		case JobCancelled:
			state.Status = JobSkipped
		default:
		}
	}
	for _, job := range jobs { // A node that the run has gone past is on a branch that was not taken.
		for _, above := range p.Node(job.Node).Upstream() {
			if n := p.Node(above.ID); n != nil && states[n.Rank].Status == JobIdle {
				states[n.Rank].Status = JobSkipped
			}
		}
	}
	return states
}

// problemsFor says how a snapshot does not fit a workflow. The codes are the contract (INT-8).
func (snapshot *Snapshot) problemsFor(p *plan.Plan) (problems workflow.Problems) {
	add := func(severity workflow.Severity, code, locator, format string, args ...any) {
		problems = append(problems, workflow.Problem{Severity: severity, Code: code, Locator: locator, Message: fmt.Sprintf(format, args...)})
	}
	if version := snapshot.WorkflowVersion; version != "" && version != structureOf(p.Graph.Workflow) {
		add(workflow.Error, "ERROR_VERSION_MISMATCH", "workflow", "The workflow has changed since the snapshot was taken.")
	}
	statuses := map[string]JobStatus{}
	for _, state := range snapshot.Nodes {
		statuses[state.NodeID] = state.Status
	}
	for _, state := range snapshot.Nodes {
		n := p.Graph.Node(state.NodeID)
		if n == nil {
			add(workflow.Error, "ERROR_UNKNOWN_NODE", "node."+state.NodeID, "The workflow has no node %q.", state.NodeID)
			continue
		} else if state.Status != JobCompleted {
			continue
		}
		needs := dependencies(p, n)
		if state.Injected && needs != nil {
			add(workflow.Warning, "WARNING_INJECTED_WITHOUT_DEPENDENCY", n.Locator(), "The output of %q was injected, and may not follow from the nodes above it.", n.ID)
		}
		for _, id := range needs {
			if statuses[id] != JobCompleted && statuses[id] != JobSkipped {
				add(workflow.Error, "ERROR_DEPENDENCY_NOT_MET", n.Locator(), "Node %q has completed, and %q, which it needs, has not.", n.ID, id)
			}
		}
	}
	for _, n := range p.Nodes {
		if statuses[n.ID] == "" {
			add(workflow.Warning, "WARNING_ORPHAN_NODE", n.Locator(), "The snapshot has no state for the node %q.", n.ID)
		}
	}
	return problems
}

func dependencies(p *plan.Plan, n *graph.Node) (ids []string) {
	for _, e := range n.In {
		if e.IsForward() && p.Node(e.Source) != nil && !slices.Contains(ids, e.Source) {
			ids = append(ids, e.Source)
		}
	}
	return ids
}
