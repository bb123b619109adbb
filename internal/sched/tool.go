package sched

import (
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/value"
)

// Feed returns a job of a tool, with what its edges deliver. It is in its caller's round.
func (s *State) Feed(tool *plan.Tool, caller *Job) *Job {
	job := &Job{Ordinal: caller.Ordinal, Node: tool.Node, Pass: caller.Pass, Round: caller.Round, Inputs: &value.Object{}}
	newest := map[string]*plan.Edge{}
	delivers := func(e *plan.Edge) bool { return s.source(e).follows(e) && s.source(e).Outputs.Has(e.Output) }
	for _, e := range tool.Feeds {
		if rival := newest[e.Input]; delivers(e) && (rival == nil || s.runsAfter(s.source(e), s.source(rival))) {
			newest[e.Input] = e
		}
	}
	for _, e := range tool.Feeds {
		if newest[e.Input] == e {
			job.receive(e.Input, s.source(e), e.Output)
		}
	}
	return job
}

// Call decides such a job. It has no slot, so it is never passed to [State.Finish].
func (s *State) Call(tool *plan.Tool, caller *Job) *Job {
	job := s.Feed(tool, caller)
	job.Ordinal = s.Jobs
	s.Jobs++
	return job
}
