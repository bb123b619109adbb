package flowdrop

import (
	"cmp"
	"context"
	"slices"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

func (d *doors) pipelines() {
	d.add("GET /workflow/{id}/pipelines", viewRuns, d.listPipelines)
	d.add("GET /pipeline/{id}", viewRuns, d.withPipeline(d.pipeline))
	d.add("GET /pipeline/{id}/status", viewRuns, d.pipelineStatus)
	d.add("GET /pipeline/{id}/logs", viewRuns, d.withPipeline(d.logs))
	d.addRefusing("GET /pipeline/{id}/jobs", viewRuns, d.withPipeline(d.pipelineJobs), jobRefusal)
	d.addRefusing("GET /pipeline/{id}/job-status", viewRuns, d.withPipeline(jobStatus), jobRefusal)
	d.addRefusing("GET /job/{id}", viewJobs, d.job, jobRefusal)
}

func (d *doors) withPipeline(handle func(request, *service.Pipeline) (any, error)) handler {
	return func(r request) (any, error) {
		p, err := d.Pipeline(r.Context(), r.id())
		if err != nil {
			return nil, err
		}
		return handle(r, p)
	}
}

// statusOf keeps to the statuses that FlowDrop stores (STORE-11).
func statusOf(run *service.Run) string {
	if run.Status == engine.StatusExceeded {
		return string(engine.StatusFailed)
	}
	return string(run.Status)
}

// runsAsListed filters by what [statusOf] gives.
func (d *doors) runsAsListed(ctx context.Context, filter store.RunFilter) ([]*service.Run, error) {
	runs, err := d.Runs(ctx, filter)
	if err != nil || filter.Status != engine.StatusFailed {
		return runs, err
	}
	filter.Status = engine.StatusExceeded
	exceeded, err := d.Runs(ctx, filter)
	runs = append(runs, exceeded...)
	slices.SortFunc(runs, func(a, b *service.Run) int { return cmp.Compare(b.ID, a.ID) })
	return runs[:min(len(runs), filter.Limit)], err
}

func (d *doors) listPipelines(r request) (any, error) {
	status, err := r.query("status")
	if err != nil {
		return nil, err
	}
	runs, err := d.runsAsListed(r.Context(), store.RunFilter{
		WorkflowID: r.id(), Status: engine.Status(status), Before: r.URL.Query().Get("before"), Limit: r.number("limit", largestPage, 1, largestPage),
	})
	if err != nil {
		return nil, err
	}
	pipelines, err := d.PipelinesOf(r.Context(), runs)
	return value.ObjectOf("pipelines", api.Project(pipelines, func(p *service.Pipeline) any { return pipelineRow(p) })), err
}

func pipelineRow(p *service.Pipeline) *value.Object {
	return value.ObjectOf("id", p.ID, "name", p.Document.Name, "description", p.Document.Description,
		"status", statusOf(p.Run), "createdAt", stamp(p.StartedAt), "lastExecuted", stamp(p.EndedAt))
}

func (d *doors) pipelineStatus(r request) (any, error) {
	run, err := d.Run(r.Context(), r.id())
	if err != nil {
		return nil, err
	}
	pending, err := d.pendingInterrupt(r.Context(), run)
	return value.ObjectOf("id", run.ID, "status", statusOf(run), "createdAt", stamp(run.StartedAt), "lastExecuted", stamp(run.EndedAt),
		"pendingInterrupt", pending, "pausedReason", orNull(run.Summary.Reason)), err
}

func (d *doors) pipeline(r request, p *service.Pipeline) (any, error) {
	jobs, err := d.jobEntries(r, p)
	if err != nil {
		return nil, err
	}
	data, err := d.executionData(r, p)
	if err != nil {
		return nil, err
	}
	row, statuses, executions := pipelineRow(p), &value.Object{}, 0
	for _, n := range p.Nodes {
		statuses.Set(n.ID, nodeStatus(n))
		executions += n.Executions
	}
	row.Set("executionCount", int64(executions))
	row.Set("node_statuses", statuses)
	row.Set("jobs", jobs)
	row.Set("job_status_summary", statusSummary(p))
	row.Set("execution_data", data)
	row.Set("timestamp", stampNow())
	return row, nil
}

func nodeStatus(n *service.NodeJobs) *value.Object {
	counts := &value.Object{}
	for _, status := range jobStatuses {
		if n.Counts[status] > 0 {
			counts.Set(string(status), int64(n.Counts[status]))
		}
	}
	var milliseconds, microseconds any
	if n.Finished {
		milliseconds, microseconds = int64(n.Took/1000), int64(n.Took)
	}
	return value.ObjectOf("status", string(n.Status), "last_executed", stamp(n.Started), "execution_time", milliseconds,
		"execution_time_us", microseconds, "error", messageOf(n.Failure), "executions", n.Executions, "status_counts", counts)
}

// executionData names each key of its context, so that none becomes public by accident (PIPE-8).
func (d *doors) executionData(r request, p *service.Pipeline) (*value.Object, error) {
	data, err := d.Data(r.Context(), p.Run)
	if err != nil {
		return nil, err
	}
	settings := p.Settings(data.Launch)
	shown := value.ObjectOf("orchestrator_type", settings.Strategy.ID, "workflow_id", p.WorkflowID, "rerun_of", orNull(p.RerunOf))
	if settings.Strategy.Checkpoints { // SG-13
		shown.Set("stategraph_config", value.ObjectOf("threadId", cmp.Or(data.Launch.Thread, p.ID),
			"checkpointerType", settings.Checkpointer, "maxIterations", orNull(settings.MaxIterations)))
	}
	if !service.MaySeeJobs(r.Context(), p.Run) {
		return value.ObjectOf("input_data", nil, "output_data", nil, "context", shown), nil
	}
	return value.ObjectOf("input_data", data.Launch.Inputs.Clone(), "output_data", data.Outputs, "context", shown), nil
}

func (d *doors) logs(r request, p *service.Pipeline) (any, error) {
	level, err := r.query("level")
	if err != nil {
		return nil, err
	}
	jobs, err := d.PipelineJobs(r.Context(), p, r.offset(), mostJobs)
	var entries []*value.Object
	for _, job := range jobs {
		log := func(at, message string) {
			if level == "" || level == at {
				entries = append(entries, value.ObjectOf("timestamp", stamp(job.Finished.At), "level", at, "message", message,
					"node_id", job.Node, "context", value.ObjectOf("job_id", job.ID)))
			}
		}
		if job.Finished == nil {
			continue
		}
		for _, warning := range job.Finished.Warnings {
			log("warning", warning)
		}
		if failure := job.Finished.Failure; failure != nil {
			log("error", failure.Message)
		} else {
			log("info", "The job completed.")
		}
	}
	return entries, err
}

func messageOf(f *engine.Failure) any {
	if f == nil {
		return nil
	}
	return f.Message
}
