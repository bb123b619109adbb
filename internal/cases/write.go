package cases

import (
	"slices"
	"time"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func (s *saving) document() *value.Object {
	launch := s.Records[0].Launch
	c := value.ObjectOf("name", s.Name, "now", s.Records[0].At.Time().Format(time.RFC3339Nano))
	setAny(c, "inputs", s.convert.written(launch.Inputs))
	if launch.Message != nil {
		c.Set("message", *launch.Message)
	}
	if launch.Trigger != "" {
		c.Set("trigger", launch.Trigger)
	}
	if launch.Event != nil {
		c.Set("event", s.convert.written(launch.Event))
	}
	setAny(c, "stand_ins", s.standIns())
	setAny(c, "answers", s.answers())
	c.Set("expect", s.expectation())
	return c
}

func setAny(o *value.Object, key string, members *value.Object) {
	if members.Len() > 0 {
		o.Set(key, members)
	}
}

func (s *saving) standIns() *value.Object {
	all := &value.Object{}
	for _, n := range s.Plan.Nodes {
		if !s.stood[n.ID] {
			continue
		}
		var outcomes []any
		for _, r := range s.attempts[n.ID] {
			if r.Failure == nil || r.Failure.Code != engine.CodeDeclined { // Its answer does that.
				outcomes = append(outcomes, s.outcome(n, r))
			}
		}
		if s.hanging[n.ID] {
			outcomes = append(outcomes, value.ObjectOf(keyHangs, true))
		}
		switch {
		case len(outcomes) == 1:
			all.Set(n.ID, outcomes[0])
		case outcomes != nil:
			all.Set(n.ID, outcomes)
		case s.answers().Has(n.ID): // It got no further than its gate, where it would need its secrets.
			all.Set(n.ID, &value.Object{})
		}
	}
	return all
}

func (s *saving) outcome(n *plan.Node, r engine.Record) *value.Object {
	if f := r.Failure; f != nil {
		failure := f.Envelope().Object("error")
		failure.Delete("node_id")
		return value.ObjectOf(keyFails, s.convert.written(failure))
	}
	outputs, known := &value.Object{}, outputsOf(n)
	for name, v := range r.Outputs.All() {
		if slices.Contains(known, name) {
			outputs.Set(name, v)
		}
	}
	return s.convert.written(outputs)
}

// answers has null for a question that got none.
func (s *saving) answers() *value.Object {
	type place struct {
		node string
		nth  int
	}
	all, open := &value.Object{}, map[int]place{}
	for _, r := range s.Records {
		if q := r.Question; q != nil && q.Kind != node.Timer && (q.Gate == nil && !s.stood[r.Node] || q.Gate != nil && q.Gate.Tool == "") {
			open[r.Job] = place{r.Node, len(all.List(r.Node))}
			all.Set(r.Node, append(all.List(r.Node), nil))
		} else if at, asked := open[r.Job]; asked && r.Kind == engine.Answered {
			all.List(at.node)[at.nth] = r.Value
			delete(open, r.Job)
		}
	}
	return all
}

func (s *saving) expectation() *value.Object {
	e := value.ObjectOf("status", string(s.Summary.Status))
	if f := s.Summary.Failure; s.cutOff() {
		e.Set("status", string(engine.StatusPaused))
	} else if f != nil {
		e.Set("error", value.ObjectOf("node", f.NodeID, "code", f.Code))
	}
	setAny(e, "outputs", s.convert.written(s.Summary.Outputs))
	var path, replies []any
	repeatable := true
	for _, r := range s.Records {
		for _, reply := range r.Replies {
			replies, repeatable = append(replies, reply), repeatable && !s.stood[r.Node] && r.Call == nil
		}
	}
	if replies != nil && repeatable {
		e.Set("replies", replies)
	}
	for _, r := range s.finished {
		path = append(path, r.Node)
	}
	if s.withPath && path != nil {
		e.Set("path", document.Inline{Value: path})
	}
	return e
}
