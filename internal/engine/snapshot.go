package engine

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/value"
)

// SnapshotFormat goes up whenever a snapshot's shape changes. A snapshot only
// saves time: a host drops one of another format, and reads the journal.
const SnapshotFormat = 1

type snapshot struct {
	Run   *folded
	Sched jsontext.Value
}

func (r *Run) save() ([]byte, error) {
	state, err := r.sched.Save()
	if err != nil {
		return nil, err
	}
	return value.Marshal(snapshot{&r.folded, state})
}

func (r *Run) load(data []byte) (err error) {
	saved, nodes := snapshot{Run: &r.folded}, len(r.Nodes)
	if err := value.Unmarshal(data, &saved); err != nil {
		return err
	}
	if len(r.Nodes) != nodes {
		return errors.New("it is of another plan")
	}
	for _, j := range r.Open {
		j.Node = r.plan.Ranked(j.Rank)
	}
	r.bindLaunch()
	r.mask.Store(NewMask(r.Secrets))
	r.sched, err = sched.Load(r.plan, saved.Sched)
	return err
}
