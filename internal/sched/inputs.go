package sched

import (
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/value"
)

// gather fills a job's inputs from the newest jobs of its sources.
func (s *State) gather(job *Job) {
	n := job.Node
	returned := s.Nodes[n.Rank].Return
	for e := range n.Entries {
		if r := s.source(e); r.follows(e) {
			job.Pass = max(job.Pass, r.Pass+1)
		}
	}
	if len(n.Ports) == 0 && returned == nil {
		return
	}
	job.Inputs = value.NewObject(len(n.Ports) + 1)
	// A trigger or a return runs a node whatever the age of its data (DATA-4).
	takesOld := !n.Joins && len(n.Triggers) > 0 || returned != nil
	for _, port := range n.Ports {
		if e := s.winner(job, port, takesOld); e != nil {
			job.receive(port.Name, s.source(e), e.Output)
			if returned == nil && s.behind(e) {
				s.warnOnce(job, "old "+port.Name, "The port %q got a value from an earlier round, since %q did not run in this one.", port.Name, e.From.ID)
			}
		}
	}
	if returned != nil {
		job.Pass = max(job.Pass, returned.From.Pass+1)
		if returned.hasValue() {
			job.receive(catalog.PortLoopBack, returned.From, returned.Output)
		}
	}
}

func (job *Job) receive(input string, from *result, output string) {
	job.Inputs.Set(input, from.Outputs.Get(output))
	job.Sources = append(job.Sources, Source{input, from.Ordinal, output})
}

// winner picks the edge whose value a port takes: the last in run order (DATA-2).
func (s *State) winner(job *Job, port plan.Port, takesOld bool) *plan.Edge {
	var last *plan.Edge
	var rivals int
	for _, e := range port.Edges {
		r := s.source(e)
		if port.Name == "" || !r.follows(e) || !r.Outputs.Has(e.Output) {
			continue
		}
		if !s.behind(e) {
			rivals++
		} else if !takesOld {
			continue
		}
		if last == nil || s.runsAfter(r, s.source(last)) {
			last = e
		}
	}
	if rivals > 1 {
		s.warnOnce(job, "rivals "+port.Name, "The port %q got %d values, and keeps the last, from %q.", port.Name, rivals, last.From.ID)
	}
	return last
}

// warnOnce keeps a loop from repeating a warning in every round.
func (s *State) warnOnce(job *Job, key, format string, args ...any) {
	if state := &s.Nodes[job.Node.Rank]; !slices.Contains(state.Warned, key) {
		state.Warned = append(state.Warned, key)
		job.Warnings = append(job.Warnings, fmt.Sprintf(format, args...))
	}
}
