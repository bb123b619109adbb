package local

import (
	"strconv"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/value"
)

// Results gathers what a run's jobs gave. The engine itself keeps only what
// later jobs can read.
type Results struct {
	// ByNode has a node's first job under its id, and later ones under "id:1",
	// "id:2" and so on (SG-8).
	ByNode  value.Object
	Replies []string
	counts  map[string]int
}

// Watch is an [engine.Hooks] function.
func (r *Results) Watch(record *engine.Record) {
	r.Replies = append(r.Replies, record.Replies...)
	if record.Kind != engine.Finished || record.Failure != nil && !record.Routed {
		return
	}
	if r.counts == nil {
		r.counts = map[string]int{}
	}
	key := record.Node
	if earlier := r.counts[key]; earlier > 0 {
		key += ":" + strconv.Itoa(earlier)
	}
	r.counts[record.Node]++
	if record.Routed {
		r.ByNode.Set(key, record.Failure.Envelope())
	} else {
		r.ByNode.Set(key, record.Outputs)
	}
}
