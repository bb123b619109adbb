package local

import (
	"strconv"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/value"
)

// Results gathers what a run's jobs gave. The engine itself keeps only what
// later jobs can read.
type Results struct {
	Replies []string
	jobs    []result
}

type result struct {
	node    string
	outputs *value.Object
}

// Watch is an [engine.Hooks] function.
func (r *Results) Watch(record *engine.Record) {
	r.Replies = append(r.Replies, record.Replies...)
	switch {
	case record.Kind != engine.Finished:
	case record.Routed:
		r.jobs = append(r.jobs, result{record.Node, record.Failure.Envelope()})
	case record.Failure == nil:
		r.jobs = append(r.jobs, result{record.Node, record.Outputs})
	}
}

// ByNode has a node's first job under its id, and later ones under "id:1",
// "id:2" and so on (SG-8).
func (r *Results) ByNode() *value.Object {
	byNode, counts := value.NewObject(len(r.jobs)), map[string]int{}
	for _, job := range r.jobs {
		key := job.node
		if earlier := counts[key]; earlier > 0 {
			key += ":" + strconv.Itoa(earlier)
		}
		counts[job.node]++
		byNode.Set(key, job.outputs)
	}
	return byNode
}
