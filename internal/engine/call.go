package engine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// call is one entry into a job's function. A job has several if it is retried,
// or pauses.
type call struct {
	node.Job
	driver  *driver
	job     *job
	started Instant
	inputs  *value.Object
	params  *value.Object
	// broken is the node's panic, if it came before the call.
	broken error

	warnings, replies, logs []string
	// logged counts the bytes that it has tried to log.
	logged int
	// asked counts the node's calls to Ask, and question is the one with no answer.
	asked    int
	question *Question
	// notifier starts once that question is stored.
	notifier *Children
	// expecting is set if its question was stored while the function ran.
	expecting bool
	// spawned counts its calls to RunChildren, and children are those not yet begun.
	spawned  int
	children *Children
	// bound are its tools, batches counts its calls to CallTools, and awaited are the jobs yet to answer.
	bound   []binding
	batches int
	awaited []int
	// hosted are its secrets that have hosts, and kept all that must not leave the job, which confined masks.
	hosted, kept []Secret
	confined     *Mask
	stoodIn      bool
	response     *node.Response
	progress     *progress
}

// JobID joins a run's id and a job's ordinal.
func JobID(runID string, ordinal int) string { return runID + "." + strconv.Itoa(ordinal) }

func (d *driver) newCall(j *job) *call {
	c := &call{driver: d, job: j, started: d.now(), inputs: j.Inputs, warnings: slices.Clip(j.Warnings)}
	c.Job = node.Job{
		ID: JobID(d.ID(), j.Ordinal), RunID: d.ID(), WorkflowID: d.plan.Graph.Workflow.ID, NodeID: j.Node.ID,
		Attempt: j.Retries + 1, Inputs: d.Launch.Inputs, Resources: &d.resources, MayRunCommands: d.engine.AllowCommands,
		HTTP: (*requester)(c), Expressions: d.engine.Expressions, Now: d.engine.Now, Log: d.log,
		Recorder: (*recorder)(c), Spawner: (*recorder)(c), Binder: c, Limiter: d.engine.Limiter,
		Mail: d.engine.Mail, Files: (*files)(c), Test: d.Launch.Test != nil,
		Toolbox: (*toolbox)(c), Models: (*models)(c), Memory: (*memory)(c), Documents: (*documents)(c),
		Entries: entries{call: c}, Collector: (*collector)(c), Console: (*recorder)(c), Dialer: d.engine.Dialer, Responder: (*recorder)(c),
		Supervisor: (*supervisor)(c),
	}
	if seed := d.seeds[j.Node.Rank]; seed != nil {
		c.inputs = merged(seed, j.Inputs) // What an edge delivers wins (DATA-6).
	}
	return c
}

func (c *call) record(kind Kind, fill func(*Record)) Record {
	record := Record{Kind: kind, Job: c.job.Ordinal, Node: c.NodeID}
	fill(&record)
	return record
}

func (c *call) finished() Record {
	j := c.job
	var given any
	if c.driver.sealed() {
		given = c.params
	}
	return Record{
		Value: given,
		Kind:  Finished, Job: j.Ordinal, Node: j.Node.ID, Started: sooner(j.Started, c.started), Retries: j.Retries, Round: j.Round,
		Sources: j.Sources, Warnings: c.warnings, Replies: c.replies, Logs: c.logs, Usage: j.Usage, Call: j.Call, StoodIn: c.stoodIn,
	}
}

// Warn notes a warning while the run's lock is held.
func (c *call) Warn(message string) {
	if message = strings.ToValidUTF8(message, "\uFFFD"); len(c.warnings) < mostWarnings && !slices.Contains(c.warnings, message) {
		c.warnings = append(c.warnings, message)
	}
}

// recorder is a call as its node sees it. The node does not hold the run's lock.
type recorder call

func (r *recorder) locked() (c *call, unlock func()) {
	r.driver.mu.Lock()
	return (*call)(r), r.driver.mu.Unlock
}

func (r *recorder) Warn(message string) {
	c, unlock := r.locked()
	defer unlock()
	c.Warn(message)
}

func (r *recorder) Reply(text string) {
	c, unlock := r.locked()
	defer unlock()
	c.replies = append(c.replies, strings.ToValidUTF8(text, "\uFFFD"))
}

func (r *recorder) Step(name string, do func() (any, error)) (any, error) {
	c, unlock := r.locked()
	result, recorded := c.job.Steps.Lookup(name)
	unlock()
	if recorded {
		return result, nil
	}
	result, err := do()
	if err != nil {
		return nil, err
	}
	_, unlock = r.locked()
	defer unlock()
	d := c.driver
	if d.noticeContext(); d.broken != nil {
		return nil, d.broken
	}
	d.emit(c.record(Stepped, func(r *Record) {
		r.Step, r.Value, r.Warnings, r.Replies = name, result, c.warnings, c.replies
	}))
	c.warnings, c.replies = nil, nil
	if n := c.job.Node; n.Waits || n.HasEffects {
		err = d.commit(d.ctx)
	}
	return result, err
}
