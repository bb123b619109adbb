package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/node"
)

// ErrChanged refuses a commit whose write was made from a value that has since
// been replaced. Nothing of that commit is stored, and the run goes on.
var ErrChanged = errors.New("the stored value has changed")

// Writes go to Weir's own store, together with the step that makes them.
type Writes struct {
	Changes []Change
	Entries []forms.Change
}

func (c *call) recorded(step string) (result any, done bool) {
	_, unlock := (*recorder)(c).locked()
	defer unlock()
	return c.job.Steps.Lookup(step)
}

// untilUnrivalled tries a step's write until no other writer has come between.
func (c *call) untilUnrivalled(step string, try func() (any, error)) (any, error) {
	if result, done := c.recorded(step); done {
		return result, nil
	}
	const firstPause, longestPause = time.Millisecond, 250 * time.Millisecond
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		result, err := try()
		if !errors.Is(err, ErrChanged) {
			return result, err
		}
		select {
		case <-time.After(rand.N(pause)): //nolint:gosec // It only keeps rivals apart.
		case <-c.driver.ctx.Done():
			return nil, context.Cause(c.driver.ctx)
		}
	}
}

// commitWith stores a step and its writes together. If the host refuses them,
// the step is taken back, and all before it waits for the next commit.
func (c *call) commitWith(step string, result any, scratch bool, writes Writes) error {
	_, unlock := (*recorder)(c).locked()
	defer unlock()
	d := c.driver
	if d.noticeContext(); d.broken != nil {
		return d.broken
	}
	fresh, before := d.fresh, len(d.uncommitted)
	d.emit(c.record(Stepped, func(r *Record) { r.Step, r.Value, r.Scratch = step, result, scratch }))
	d.effects.Writes = writes
	err := d.commit(d.ctx)
	if errors.Is(err, ErrChanged) {
		c.job.Steps.Delete(step)
		d.fresh, d.uncommitted, d.effects.Writes = fresh, d.uncommitted[:before], Writes{}
	}
	return err
}

// unavailable leaves the database's own words to the log (API-7).
func (c *call) unavailable(what string, err error) error {
	if _, coded := errors.AsType[*node.Error](err); err == nil || coded || c.driver.ctx.Err() != nil {
		return err
	}
	c.Log.Error("cannot reach the "+what, "node_id", c.NodeID, "error", err)
	return &node.Error{Code: "storage_unavailable", Message: "The " + what + " cannot be reached at the moment.", Retryable: true}
}
