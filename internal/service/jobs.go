package service

import (
	"context"
	"maps"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// JobStatus is where a job stands, in FlowDrop's words.
type JobStatus string

// The statuses. An interrupted job waits for an answer, a timer or its children.
const (
	JobPending     JobStatus = "pending"
	JobRunning     JobStatus = "running"
	JobInterrupted JobStatus = "interrupted"
	JobCompleted   JobStatus = "completed"
	JobFailed      JobStatus = "failed"
	JobCancelled   JobStatus = "cancelled"
	JobSkipped     JobStatus = "skipped"
)

// Job is one execution of a node.
type Job struct {
	engine.OpenJob
	ID     string
	Status JobStatus
	// Finished is nil until it has an outcome.
	Finished *engine.Record
	// Inputs are what arrived on its ports.
	Inputs *value.Object
}

// JobFilter picks a page of a run's jobs.
type JobFilter struct {
	// From is the first ordinal to consider.
	From  int
	Node  string
	Limit int
	// NoInputs spares reading them. Each job of a ForEach has its whole list among them.
	NoInputs bool
}

// JobCount is the number of jobs so far. Their ordinals count from 0.
func (r *Run) JobCount() int {
	count := len(r.Summary.Unfinished)
	for i := range r.Summary.Nodes {
		count += r.Summary.Nodes[i].Jobs()
	}
	return count
}

func (r *Run) jobCountOf(nodeID string) (count int) {
	for _, open := range r.Summary.Unfinished {
		if open.Node == nodeID {
			count++
		}
	}
	for i := range r.Summary.Nodes {
		if stats := &r.Summary.Nodes[i]; stats.Node == nodeID {
			count += stats.Jobs()
		}
	}
	return count
}

// StatusOf says where one of the run's unfinished jobs stands.
func (r *Run) StatusOf(job engine.OpenJob) JobStatus {
	switch {
	case r.Status.Final() && job.Started == 0:
		return JobSkipped
	case r.Status.Final():
		return JobCancelled
	case job.Waiting:
		return JobInterrupted
	case job.Started == 0 || job.RetryAt != 0:
		return JobPending
	}
	return JobRunning
}

// FinishedStatus says how a job with this failure, which may be nil, ended.
func FinishedStatus(failure *engine.Failure) JobStatus {
	switch {
	case failure == nil:
		return JobCompleted
	case failure.Code == string(engine.StatusCancelled):
		return JobCancelled
	}
	return JobFailed
}

// Jobs returns a page of the jobs of a run that the caller has been given, and
// the ordinal at which the next page starts, or 0.
func (s *Service) Jobs(ctx context.Context, run *Run, filter JobFilter) (page []*Job, next int, err error) {
	if !MaySeeJobs(ctx, run) {
		return nil, 0, forbidden(ViewAnyJob)
	}
	r := &jobReader{Service: s, ctx: ctx, run: run}
	stride, wanted, total := filter.Limit+1, filter.Limit+1, run.JobCount()
	if filter.Node != "" {
		// A node that ran once before a long loop must not cost a reading of the loop.
		stride, wanted = max(stride, 1000), min(wanted, run.jobCountOf(filter.Node))
	}
	for first := filter.From; first < total && len(page) < wanted; first += stride {
		jobs, err := r.between(first, min(first+stride, total)-1)
		if err != nil {
			return nil, 0, err
		}
		page = append(page, slices.DeleteFunc(jobs, func(j *Job) bool { return filter.Node != "" && j.Node != filter.Node })...)
	}
	if len(page) > filter.Limit {
		page, next = page[:filter.Limit], page[filter.Limit].Job
	}
	if filter.NoInputs {
		return page, next, nil
	}
	return page, next, r.addInputs(page)
}

type jobReader struct {
	*Service
	ctx context.Context
	run *Run
	// finished holds the records that were last read, by ordinal.
	finished map[int]*engine.Record
}

func (r *jobReader) between(first, last int) (jobs []*Job, err error) {
	if r.finished, err = r.store.FinishedJobs(r.ctx, r.run.ID, first, last); err != nil {
		return nil, err
	}
	for _, f := range r.finished {
		jobs = append(jobs, &Job{
			OpenJob: engine.OpenJob{Job: f.Job, Node: f.Node, Round: f.Round, Sources: f.Sources, Started: f.Started, Retries: f.Retries, Call: f.Call, Usage: f.Usage},
			ID:      engine.JobID(r.run.ID, f.Job), Status: FinishedStatus(f.Failure), Finished: f,
		})
	}
	for _, open := range r.run.Summary.Unfinished {
		if open.Job >= first && open.Job <= last && r.finished[open.Job] == nil {
			jobs = append(jobs, &Job{OpenJob: open, ID: engine.JobID(r.run.ID, open.Job), Status: r.run.StatusOf(open)})
		}
	}
	slices.SortFunc(jobs, func(a, b *Job) int { return a.Job - b.Job })
	return jobs, nil
}

// addInputs follows each job's references, since an output is stored only once.
func (r *jobReader) addInputs(jobs []*Job) error {
	if len(jobs) == 0 {
		return nil
	}
	seeds, err := r.seeds()
	if err != nil {
		return err
	}
	for _, j := range jobs {
		j.Inputs = seeds[j.Node].Clone()
		if j.Call != nil {
			for name, v := range j.Call.Arguments.All() {
				j.Inputs.Set(name, v)
			}
		}
		for _, source := range j.Sources {
			v, err := r.output(source)
			if err != nil {
				return err
			}
			j.Inputs.Set(source.Input, v)
		}
	}
	return nil
}

func (r *jobReader) output(source sched.Source) (any, error) {
	if r.finished[source.Job] == nil {
		const nearby = 256 // Reading one job decodes its neighbours anyway.
		more, err := r.store.FinishedJobs(r.ctx, r.run.ID, source.Job, source.Job+nearby)
		if err != nil {
			return nil, err
		} else if more[source.Job] == nil {
			return nil, store.ErrNotFound
		}
		maps.Copy(r.finished, more)
	}
	from := r.finished[source.Job]
	if from.Failure != nil {
		return from.Failure.Envelope().Get(source.Output), nil
	}
	return from.Outputs.Get(source.Output), nil
}

// seeds gives, by node, what the launch put on its ports.
func (r *jobReader) seeds() (map[string]*value.Object, error) {
	launched, err := r.store.Event(r.ctx, r.run.ID, 1)
	if err != nil || launched.Launch.Inputs.Len() == 0 {
		return nil, err
	}
	w, err := r.pinnedDocument(r.ctx, r.run.Run)
	if err != nil {
		return nil, err
	}
	seeds := map[string]*value.Object{}
	for _, input := range w.Inputs {
		if v, given := launched.Launch.Inputs.Lookup(input.Name); given {
			seeds[input.NodeID] = orEmpty(seeds[input.NodeID])
			seeds[input.NodeID].Set(input.Port, v)
		}
	}
	return seeds, nil
}
