package sched

import (
	"slices"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/value"
)

// Given returns what a node has given in a job's own round of each loop that the
// two share. It is nil if the node failed there, did not run, or is a loop past its last item.
func (s *State) Given(source *plan.Node, job *Job) *value.Object {
	r := s.Nodes[source.Rank].Newest
	if r == nil || r.Failed || r.Finishing {
		return nil
	}
	if depth := sharedDepth(source.Loop, job.Node.Slot); !slices.Equal(r.Epochs[:depth], job.Epochs[:depth]) {
		return nil
	}
	return r.Outputs
}
