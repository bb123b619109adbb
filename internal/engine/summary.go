package engine

import (
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Summary is where a run stands. Its JSON form is a stored format.
type Summary struct {
	Status Status `json:"status"`
	// Reason is the budget that a paused run has used up, if any, or [ReasonStep].
	Reason string `json:"reason,omitzero"`
	// WakeAt is when a paused run has work again.
	WakeAt    Instant       `json:"wake_at,omitzero"`
	StartedAt Instant       `json:"started_at"`
	EndedAt   Instant       `json:"ended_at,omitzero"`
	Outputs   *value.Object `json:"outputs,omitzero"`
	Failure   *Failure      `json:"failure,omitzero"`
	Skips     []sched.Skip  `json:"skips,omitzero"`
	// Warnings holds the first of them, each once, and MoreWarnings counts the rest.
	Warnings     []sched.Warning `json:"warnings,omitzero"`
	MoreWarnings int             `json:"more_warnings,omitzero"`
	// Usage includes that of the children that have returned.
	Usage node.Usage `json:"usage,omitzero"`
	// Labels are those that have a value so far.
	Labels []Label `json:"labels,omitzero"`
	// Nodes are in plan order, and those that are only tools follow them.
	Nodes []NodeStats `json:"nodes"`
	// Unfinished are the open jobs, or those that the run's end cut off.
	Unfinished []OpenJob `json:"unfinished,omitzero"`
	// Home, unless empty, is the workshop that has the run's files.
	Home string `json:"home,omitzero"`
	// RespondedBy is the job that has answered the run's request. Only its record stores the Response.
	RespondedBy *int           `json:"responded_by,omitzero"`
	Response    *node.Response `json:"-"`
}

// NodeStats counts a node's finished jobs, and describes the last.
type NodeStats struct {
	Node string `json:"node"`
	// Called counts those of its jobs that were a model's calls.
	Called    int     `json:"called,omitzero"`
	Completed int     `json:"completed,omitzero"`
	Failed    int     `json:"failed,omitzero"`
	Started   Instant `json:"started,omitzero"`
	Took      Instant `json:"took,omitzero"`
	// StoodIn is whether the last job called its stand-in.
	StoodIn bool `json:"stood_in,omitzero"`
	// Failure is that of the last job, without its details.
	Failure *Failure `json:"failure,omitzero"`
}

// Jobs is the number that have finished.
func (s *NodeStats) Jobs() int { return s.Completed + s.Failed }

func (r *Run) count(j *job, finished *Record) {
	index := j.Rank
	if j.Call != nil {
		index = slices.IndexFunc(r.Nodes, func(s NodeStats) bool { return s.Node == j.Node.ID })
		r.Nodes[index].Called++
	}
	s := &r.Nodes[index]
	s.Started, s.Took, s.Failure = finished.Started, finished.At-finished.Started, nil
	s.StoodIn = finished.StoodIn
	if f := finished.Failure; f != nil {
		s.Failed, s.Failure = s.Failed+1, &Failure{Message: f.Message, Code: f.Code, NodeID: f.NodeID}
	} else {
		s.Completed++
	}
}

// OpenJob is a job that has been decided and has not finished.
type OpenJob struct {
	Job     int            `json:"job"`
	Node    string         `json:"node"`
	Round   int            `json:"round,omitzero"`
	Sources []sched.Source `json:"sources,omitzero"`
	// Started is zero until it has begun.
	Started Instant `json:"started,omitzero"`
	Retries int     `json:"retries,omitzero"`
	RetryAt Instant `json:"retry_at,omitzero"`
	// Waiting is set while it needs an answer, a timer, its children or its tools.
	Waiting  bool       `json:"waiting,omitzero"`
	Question string     `json:"question,omitzero"`
	Children *Progress  `json:"children,omitzero"`
	Usage    node.Usage `json:"usage,omitzero"`
	// Call is the one that a tool's job answers.
	Call *ToolCall `json:"call,omitzero"`
}

// Progress counts a job's children.
type Progress struct {
	Total  int `json:"total"`
	Ended  int `json:"ended"`
	Failed int `json:"failed"`
}

func (r *Run) unfinished() (open []OpenJob) {
	if len(r.Open) == 0 {
		return nil
	}
	for _, j := range r.openJobs() {
		o := OpenJob{
			Job: j.Ordinal, Node: j.Node.ID, Round: j.Round, Sources: j.Sources,
			Started: j.Started, Retries: j.Retries, RetryAt: j.RetryAt, Waiting: j.Waiting, Call: j.Call, Usage: j.Usage,
		}
		if j.Question != nil {
			o.Question = j.Question.ID
		}
		if b := j.Brood; b != nil {
			o.Children = &Progress{len(b.Inputs), len(b.Results) - b.Running, b.Failed}
		}
		open = append(open, o)
	}
	return open
}

func (r *Run) summary() Summary {
	summary := r.Summary
	summary.Labels, _ = r.labels()
	if !summary.Status.Final() {
		summary.Unfinished = r.unfinished()
	}
	return r.mask.Load().summary(summary)
}

const mostWarnings = 100

func (s *Summary) warn(nodeID string, messages []string) {
	for _, message := range messages {
		switch w := (sched.Warning{Node: nodeID, Message: message}); {
		case slices.Contains(s.Warnings, w):
		case len(s.Warnings) < mostWarnings:
			s.Warnings = append(s.Warnings, w)
		default:
			s.MoreWarnings++
		}
	}
}

// AllWarnings ends the list with a count of those that it leaves out.
func (s *Summary) AllWarnings() []sched.Warning {
	if s.MoreWarnings == 0 {
		return s.Warnings
	}
	return append(slices.Clip(s.Warnings), sched.Warning{Message: fmt.Sprintf("There were %d more warnings.", s.MoreWarnings)})
}
