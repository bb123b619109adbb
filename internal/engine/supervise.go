package engine

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Workshop is where a host's runs have their files and their child processes.
type Workshop interface {
	// Lend returns a context in which a node that starts programs finds it.
	Lend(ctx context.Context) context.Context
	// Home names it, the same after a restart.
	Home() (string, error)
	// Clear removes what an ended run has there.
	Clear(runID string)
}

// supervisor is a call as a node that oversees long work sees it.
type supervisor call

// store commits a record, unless the run has been abandoned.
func (c *call) store(record Record) error {
	d := c.driver
	if d.noticeContext(); d.broken != nil {
		return d.broken
	}
	d.emit(record)
	return d.commit(d.ctx)
}

func (s *supervisor) Note(key string, v any) error {
	checked, err := value.From(v)
	if err != nil {
		return err
	}
	c, unlock := (*recorder)(s).locked()
	defer unlock()
	return c.store(c.record(Noted, func(r *Record) { r.Step, r.Value = key, checked }))
}

func (s *supervisor) Noted(key string) any {
	c, unlock := (*recorder)(s).locked()
	defer unlock()
	return c.driver.Notes.Get(key)
}

func (s *supervisor) Stay() error {
	home, err := s.driver.engine.Workshop.Home()
	c, unlock := (*recorder)(s).locked()
	defer unlock()
	if err != nil || c.driver.Home == home {
		return err
	}
	return c.store(c.record(Homed, func(r *Record) { r.Step = home }))
}

func (s *supervisor) Use(model string, usage node.Usage) {
	c, unlock := (*recorder)(s).locked()
	defer unlock()
	if c.driver.noticeContext(); c.driver.broken == nil {
		c.driver.emit(c.record(Used, func(r *Record) { r.Model, r.Usage = model, usage }))
	}
}

func (s *supervisor) Expand(text string) (string, error) {
	template := tags.Parse(text, tags.Options{})
	if template == nil {
		return text, nil
	}
	c, unlock := (*recorder)(s).locked()
	defer unlock()
	v, _, err := template.Resolve(c.Lookup)
	return value.Text(v), err
}

// Hide, BeforeCut and AfterCut are for the client of child processes, which cuts what they print.
func (s *supervisor) Hide(text string) string { return s.driver.mask.Load().Text(text) }

// BeforeCut drops an end that may be the start of a secret.
func (s *supervisor) BeforeCut(text string) string { return text[:s.driver.mask.Load().settled(text)] }

// AfterCut drops a start that may be the end of a secret.
func (s *supervisor) AfterCut(text string) string { return s.driver.mask.Load().afterCut(text) }

func (s *supervisor) NodesWith(capability node.Capability) (ids []string) {
	for _, n := range s.driver.plan.Nodes {
		if n.Has(capability) {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

func (s *supervisor) AskAndStay(ctx context.Context, q node.Question) (node.Answer, error) {
	c, unlock := (*recorder)(s).locked()
	defer unlock()
	if answer, given := c.nextAnswer(); given {
		return answer, nil
	}
	d, j := c.driver, c.job
	c.flushProgress(false)
	if _, err := c.openEarly(q, true); err != nil {
		return node.Answer{}, err
	}
	if j.Question != nil && !d.yielding && d.engine.Linger > 0 {
		stirred := make(chan struct{})
		j.stirred = stirred
		unlock()
		select {
		case <-stirred:
		case <-ctx.Done():
		case <-time.After(d.engine.Linger):
		}
		d.mu.Lock()
		j.stirred = nil
	}
	if answer, given := c.nextAnswer(); given {
		return answer, nil
	}
	c.expecting = true
	return node.Answer{}, node.ErrPaused
}

// stir ends a job's stay at its question.
func (j *job) stir() {
	if j.stirred != nil {
		close(j.stirred)
		j.stirred = nil
	}
}
