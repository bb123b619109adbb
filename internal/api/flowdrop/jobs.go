package flowdrop

import (
	"cmp"
	"net/http"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// mostJobs is the number in one reply. The parameter "offset" reaches the rest.
const mostJobs = 5000

// jobStatuses are FlowDrop's, in its order. No job of Weir's is idle: one exists only once it can run.
var jobStatuses = []service.JobStatus{
	service.JobIdle, service.JobPending, service.JobRunning, service.JobCompleted, service.JobFailed,
	service.JobCancelled, service.JobSkipped, service.JobInterrupted,
}

// jobRefusal is the job routes' own shape (PIPE-6).
func jobRefusal(f *api.Failure) any {
	titles := map[string]string{"FORBIDDEN": "Access denied", "JOB_NOT_FOUND": "Job not found"}
	return value.ObjectOf("error", cmp.Or(titles[f.Code], wordings[f.Code], http.StatusText(f.Status)), "message", f.Message, "error_code", f.Code)
}

func statusSummary(p *service.Pipeline) *value.Object {
	summary := value.ObjectOf("total", p.Total())
	for _, status := range jobStatuses {
		count := 0
		for _, n := range p.Nodes {
			count += n.Counts[status]
		}
		summary.Set(string(status), int64(count))
	}
	return summary
}

func (d *doors) pipelineJobs(r request, p *service.Pipeline) (any, error) {
	jobs, err := d.jobEntries(r, p)
	return reply{http.StatusOK, value.ObjectOf("pipeline_id", p.ID, "pipeline_label", p.Document.Name,
		"jobs", jobs, "count", p.Total(), "timestamp", stampNow())}, err
}

func jobStatus(_ request, p *service.Pipeline) (any, error) {
	return reply{http.StatusOK, value.ObjectOf("pipeline_id", p.ID, "pipeline_label", p.Document.Name,
		"status_summary", statusSummary(p), "timestamp", stampNow())}, nil
}

func (d *doors) job(r request) (any, error) {
	job, p, err := d.PipelineJob(r.Context(), r.id())
	if err != nil {
		return nil, err
	}
	return reply{http.StatusOK, jobEntry(p, job)}, nil
}

func (d *doors) jobEntries(r request, p *service.Pipeline) ([]any, error) {
	jobs, err := d.PipelineJobs(r.Context(), p, r.offset(), mostJobs)
	return api.Project(jobs, func(job *service.Job) any { return jobEntry(p, job) }), err
}

// jobEntry is the one formatter of PIPE-7.
func jobEntry(p *service.Pipeline, job *service.Job) *value.Object {
	n := p.Node(job.Node)
	metadata := value.ObjectOf("node_id", job.Node, "node_type_id", n.Type)
	if job.Round > 0 {
		metadata.Set("round", int64(job.Round))
	}
	if job.Question != "" {
		metadata.Set("interrupt_id", job.Question)
	}
	var took any
	outcome := &engine.Record{}
	if job.Finished != nil {
		outcome, took = job.Finished, int64(job.Finished.At-job.Started)
	}
	outputs := outcome.Outputs.Clone()
	if outcome.Routed { // ERR-7
		outputs = outcome.Failure.Envelope()
		metadata.Set("error_routed", true)
	}
	if outcome.Reused { // INT-10
		metadata.Set("injected", true)
		metadata.Set("injected_from_snapshot", orNull(p.SeededFrom))
		metadata.Set("injected_at", outcome.At.Time().Unix())
	}
	maxRetries, _ := value.Number(n.Settings().Get(catalog.SettingMaxRetries))
	return value.ObjectOf(
		"id", job.ID, "label", cmp.Or(n.Label, n.ID), "status", string(job.Status), "priority", 0, "node_id", job.Node, "pipeline_id", p.ID,
		"created_at", stamp(cmp.Or(job.Started, p.StartedAt)), "started", stamp(job.Started), "completed", stamp(outcome.At),
		"execution_time_us", took, "retry_count", job.Retries, "max_retries", int64(maxRetries), "error_message", messageOf(outcome.Failure),
		"input_data", job.Inputs.Clone(), "output_data", outputs, "metadata", metadata, "timestamp", stampNow(),
	)
}
