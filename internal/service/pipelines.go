package service

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/workflow"
)

// Pipeline is a run as FlowDrop has it, where a node that was skipped has a job too.
type Pipeline struct {
	*Run
	Document *workflow.Workflow
	// Nodes are those that have jobs. There are none for a caller who may not see them (PIPE-5).
	Nodes []*NodeJobs
	// SeededFrom is the snapshot or the run that its reused jobs came from. It is
	// read together with the jobs.
	SeededFrom string

	nodes   map[string]*workflow.Node
	skipped []*Job
}

// NodeJobs sums up one node's jobs (PIPE-4).
type NodeJobs struct {
	ID string
	// Status is that of the newest.
	Status JobStatus
	Counts map[JobStatus]int
	// Executions counts those that have started. What follows is about the last of them.
	Executions    int
	Finished      bool
	Started, Took engine.Instant
	Failure       *engine.Failure
}

// Pipeline returns one by its run's id.
func (s *Service) Pipeline(ctx context.Context, id string) (*Pipeline, error) {
	run, err := s.Run(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.pipelineOf(ctx, run)
}

func (s *Service) pipelineOf(ctx context.Context, run *Run) (*Pipeline, error) {
	document, err := s.pinnedDocument(ctx, run.Run)
	if err != nil {
		return nil, err
	}
	return newPipeline(ctx, run, document), nil
}

// PipelinesOf describes runs that the caller has been given. It reads no job, and each definition once.
func (s *Service) PipelinesOf(ctx context.Context, runs []*Run) (pipelines []*Pipeline, err error) {
	documents := map[string]*workflow.Workflow{}
	for _, run := range runs {
		if documents[run.Definition] == nil {
			if documents[run.Definition], err = s.pinnedDocument(ctx, run.Run); err != nil {
				return nil, err
			}
		}
		pipelines = append(pipelines, newPipeline(ctx, run, documents[run.Definition]))
	}
	return pipelines, nil
}

func newPipeline(ctx context.Context, run *Run, document *workflow.Workflow) *Pipeline {
	p := &Pipeline{Run: run, Document: document, nodes: map[string]*workflow.Node{}}
	for i := range document.Nodes {
		p.nodes[document.Nodes[i].ID] = &document.Nodes[i]
	}
	if MaySeeJobs(ctx, run) {
		for _, stats := range run.Summary.Nodes {
			p.addNode(stats)
		}
	}
	return p
}

func (p *Pipeline) addNode(stats engine.NodeStats) {
	n := &NodeJobs{
		ID: stats.Node, Status: FinishedStatus(stats.Failure), Counts: map[JobStatus]int{JobCompleted: stats.Completed, JobFailed: stats.Failed},
		Executions: stats.Jobs(), Finished: stats.Jobs() > 0, Started: stats.Started, Took: stats.Took, Failure: stats.Failure,
	}
	if n.Status == JobCancelled {
		n.Counts[JobFailed], n.Counts[JobCancelled] = stats.Failed-1, 1
	}
	hasJobs := n.Finished
	for _, open := range p.Summary.Unfinished {
		if open.Node != n.ID {
			continue
		}
		hasJobs, n.Status = true, p.StatusOf(open)
		if n.Counts[n.Status]++; open.Started != 0 {
			n.Executions, n.Finished, n.Started, n.Failure = n.Executions+1, false, open.Started, nil
		}
	}
	if !hasJobs && slices.ContainsFunc(p.Summary.Skips, func(skip sched.Skip) bool { return skip.Node == n.ID }) {
		ordinal := p.JobCount() + len(p.skipped)
		hasJobs, n.Status, n.Counts[JobSkipped] = true, JobSkipped, 1
		p.skipped = append(p.skipped, &Job{OpenJob: engine.OpenJob{Job: ordinal, Node: n.ID}, ID: engine.JobID(p.ID, ordinal), Status: JobSkipped})
	}
	if hasJobs {
		p.Nodes = append(p.Nodes, n)
	}
}

// Node returns one of the workflow's nodes, as the run had it.
func (p *Pipeline) Node(id string) *workflow.Node { return p.nodes[id] }

// Total is the number of jobs that the caller may see.
func (p *Pipeline) Total() int {
	if p.Nodes == nil {
		return 0
	}
	return p.JobCount() + len(p.skipped)
}

// Settings are those that the run follows, whatever has been published since (SG-13).
func (p *Pipeline) Settings(launch *engine.Launch) plan.Settings {
	settings := plan.SettingsOf(p.Document)
	if launch.Strategy != "" {
		settings.Strategy, _ = plan.StrategyOf(launch.Strategy)
	}
	return settings
}

// PipelineJobs returns a page of the jobs that the caller may see. The skipped ones come last.
func (s *Service) PipelineJobs(ctx context.Context, p *Pipeline, from, limit int) ([]*Job, error) {
	if from >= p.Total() {
		return nil, nil
	}
	jobs, _, err := s.Jobs(ctx, p.Run, JobFilter{From: from, Limit: limit})
	if err == nil && slices.ContainsFunc(jobs, func(j *Job) bool { return j.Finished != nil && j.Finished.Reused }) {
		var launched *engine.Record
		if launched, err = s.store.Event(ctx, p.ID, 1); err == nil {
			p.SeededFrom = launched.Launch.SeededFrom
		}
	}
	jobs = append(jobs, p.skipped[max(0, from-p.JobCount()):]...)
	return jobs[:min(limit, len(jobs))], err
}

// PipelineJob returns one by its id. Seeing a job needs no right to its run (PIPE-6).
func (s *Service) PipelineJob(ctx context.Context, id string) (*Job, *Pipeline, error) {
	missing := Refuse(NotFound, "JOB_NOT_FOUND", "There is no such job.")
	runID, number, _ := strings.Cut(id, ".")
	run, err := s.runFor(ctx, runID, ViewAnyJob, ViewOwnJob)
	if err != nil && RefusalOf(err).Reason != NotFound {
		return nil, nil, err
	}
	ordinal, badNumber := strconv.Atoi(number)
	if err != nil || badNumber != nil || ordinal < 0 {
		return nil, nil, missing
	}
	p, err := s.pipelineOf(ctx, run)
	if err != nil {
		return nil, nil, err
	}
	jobs, err := s.PipelineJobs(ctx, p, ordinal, 1)
	if err != nil {
		return nil, nil, err
	} else if len(jobs) == 0 {
		return nil, nil, missing
	}
	return jobs[0], p, nil
}

// NewestJobs returns the last job of each node, in the order of the nodes' first
// jobs, for a run that the caller has been given.
func (s *Service) NewestJobs(ctx context.Context, run *Run) (newest []*Job, err error) {
	for filter := (JobFilter{Limit: 1000}); ; {
		jobs, next, err := s.Jobs(ctx, run, filter)
		for _, job := range jobs {
			if i := slices.IndexFunc(newest, func(j *Job) bool { return j.Node == job.Node }); i >= 0 {
				newest[i] = job
			} else {
				newest = append(newest, job)
			}
		}
		if filter.From = next; err != nil || next == 0 {
			return newest, err
		}
	}
}
