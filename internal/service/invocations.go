package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/nodes/inout"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const (
	// The ids of services start with these.
	configService, nodeService = "flowdrop::", "weir::"
	pollPage                   = 50
)

// Invocable is a trigger that an outside platform may fire. What it says of its payload is not enforced (OCX-6).
type Invocable struct {
	ID, Label, Description string
	Schema                 *value.Object
	Required               []string

	trigger store.Trigger
}

// Invocation is where an invoked run stands.
type Invocation struct {
	engine.Summary
	RunID, WorkflowID string
	// Event is the start of the run, whole.
	Event *value.Object
	// Question, unless nil, is what the run waits for.
	Question *store.Question
	// Millisecond is an ended run's place among the others.
	Millisecond int64
}

func (s *Service) invocable(ctx context.Context, t store.Trigger) (*Invocable, error) {
	offer := &Invocable{trigger: t}
	var declared *value.Object
	if t.ConfigID != "" {
		c, err := triggerConfig(ctx, s.store.Queries, t.ConfigID)
		if err != nil {
			return nil, err
		}
		offer.ID, offer.Label, offer.Description = configService+t.ConfigID, c.Document.Text("label"), c.Document.Text("description")
		declared = c.Document.Object("conditions").Object("custom")
	} else {
		d, err := s.published(ctx, t.WorkflowID)
		if err != nil {
			return nil, err
		}
		w := d.Plan.Graph.Workflow
		offer.ID, offer.Label, offer.Description = nodeService+t.WorkflowID+"/"+t.NodeID, w.Name, w.Description
		if n := d.Plan.Node(t.NodeID); n != nil {
			declared = n.Effective
		}
	}
	if offer.Schema = declared.Object("payload_schema"); offer.Schema == nil { // Drupal's form keeps it as text.
		_ = value.Unmarshal([]byte(declared.Text("payload_schema")), &offer.Schema)
	}
	offer.Required = slices.Concat(textsOf(declared.Get("required_fields")), textsOf(offer.Schema.Get("required")))
	return offer, nil
}

// Invocables lists them. One whose workflow can no longer start is left out.
func (s *Service) Invocables(ctx context.Context) (offers []*Invocable, err error) {
	if _, err := Allow(ctx, InvokeWorkflows); err != nil {
		return nil, err
	}
	listeners, err := s.store.Listeners(ctx, inout.InvokeTopic)
	for _, t := range listeners {
		if offer, err := s.invocable(ctx, t); err == nil {
			offers = append(offers, offer)
		} else if RefusalOf(err).Reason <= Unavailable {
			return nil, err
		}
	}
	return offers, err
}

func (s *Service) findInvocable(ctx context.Context, id string) (*Invocable, error) {
	var key store.ScheduleKey
	missing := Refuse(NotFound, "SERVICE_NOT_FOUND", "There is no service %.200q.", id)
	if place, isNode := strings.CutPrefix(id, nodeService); isNode {
		key.WorkflowID, key.NodeID, _ = strings.Cut(place, "/")
	} else if body, err := s.store.TriggerConfig(ctx, strings.TrimPrefix(id, configService)); err != nil {
		return nil, instead(err, store.ErrNotFound, missing)
	} else {
		key = TriggerConfig{body}.key()
	}
	t, err := s.store.Listener(ctx, inout.InvokeTopic, key)
	if err != nil {
		return nil, instead(err, store.ErrNotFound, missing)
	}
	return s.invocable(ctx, t)
}

// payload joins the fields to what rides in "payload", unless that is itself one of them.
func (o *Invocable) payload(fields *value.Object) *value.Object {
	nested := fields.Object("payload")
	if nested == nil || o.Schema.Object("properties").Has("payload") {
		return orEmpty(fields)
	}
	payload := nested.Clone()
	for name, v := range fields.All() {
		if name != "payload" {
			payload.Set(name, v)
		}
	}
	return payload
}

// Invoke starts a run, and waits for it if its strategy has a caller wait. A key, unless empty, starts only one.
func (s *Service) Invoke(ctx context.Context, id string, fields *value.Object, key string) (*Invocation, error) {
	if _, err := Allow(ctx, InvokeWorkflows); err != nil {
		return nil, err
	}
	offer, err := s.findInvocable(ctx, id)
	if err != nil {
		return nil, err
	}
	t := offer.trigger
	launch, err := s.firing(ctx, t, Event{Topic: t.Topic, Key: key, Source: store.SourceInvoked, Data: value.ObjectOf(
		"event_type", eventInvoke, "timestamp", s.config.Clock().Unix(), "source", store.SourceInvoked,
		"service_id", offer.ID, "payload", offer.payload(fields), "trigger_node_id", t.NodeID)})
	if err != nil {
		return nil, err
	} else if key != "" {
		launch.Origin.PayloadDigest = digest(orEmpty(fields))
	}
	strategy, _ := plan.StrategyOf(cmp.Or(launch.Strategy, launch.Definition.Plan.Settings.Strategy.ID))
	if !strategy.Stored { // No poll could ever see it (OCX-2).
		s.log.Warn("an invoked run must be stored, so it runs on "+plan.SynchronousPipeline.Name(), "service_id", offer.ID)
		launch.Strategy = plan.SynchronousPipeline.ID
	}
	if strategy.CallerWaits {
		launch.Wait = s.config.Wait
	}
	outcome, err := s.fire(ctx, launch)
	if err != nil {
		return nil, err
	}
	invocation := &Invocation{Summary: outcome.Summary, RunID: outcome.RunID, WorkflowID: t.WorkflowID, Event: launch.Event}
	if outcome.Status != engine.StatusPaused {
		return invocation, nil
	}
	questions, err := s.store.Questions(ctx, store.QuestionFilter{RootID: outcome.RunID, Status: store.Pending, Limit: 1})
	if len(questions) > 0 {
		invocation.Question = questions[0]
	}
	return invocation, err
}

// EndedInvocations returns a page of those that ended after a millisecond, in order, however they ended (OCX-8).
func (s *Service) EndedInvocations(ctx context.Context, after int64) (page []*Invocation, err error) {
	if _, err := Allow(ctx, InvokeWorkflows); err != nil {
		return nil, err
	}
	ended, err := s.store.EndedInvocations(ctx, after, pollPage)
	for _, e := range ended {
		invocation, err := s.endedInvocation(ctx, e)
		if errors.Is(err, store.ErrNotFound) { // It has just been deleted.
			continue
		} else if err != nil {
			return nil, err
		}
		page = append(page, invocation)
	}
	return page, err
}

func (s *Service) endedInvocation(ctx context.Context, e store.EndedInvocation) (*Invocation, error) {
	run, err := s.store.Run(ctx, e.RunID)
	if err != nil {
		return nil, err
	}
	launched, err := s.store.Event(ctx, run.ID, 1)
	if err != nil {
		return nil, err
	}
	summary, err := s.store.Report(ctx, run)
	return &Invocation{Summary: summary, RunID: run.ID, WorkflowID: run.WorkflowID, Event: launched.Launch.Event, Millisecond: e.Millisecond}, err
}
