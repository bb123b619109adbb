package service

import (
	"context"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/value"
)

// SourceEntry is that of a run that a change to an entry has started.
const SourceEntry = "entry"

// delivery returns an errand that tries, for about a day, what a workflow would do with a node of this type.
func delivery(id, name, nodeType string) errand {
	return errand{id, `
name: ` + name + `
inputs: {form: send.form_source, entry: send.entry_source}
nodes:
  send: {type: ` + nodeType + `, config: {maxRetries: 35, retryDelay: 1}}
`}
}

var deliveries = []struct {
	topic  string
	errand errand
	wanted func(*forms.Form) bool
}{
	{forms.FeedTopic, delivery(".feed", "Form feed", "form_feed"), func(f *forms.Form) bool { return f.Feed != "" }},
	{forms.NotificationTopic, delivery(".notification", "Form notification", "form_notification"), func(f *forms.Form) bool { return len(f.Notify) > 0 }},
}

func (h host) EntryLaunches(ctx context.Context, change forms.Change, causes []engine.Cause) ([]*worker.Launch, error) {
	return h.entryLaunches(ctx, change, causes)
}

// entryLaunches fires each trigger once, unless it is among the change's causes.
func (s *Service) entryLaunches(ctx context.Context, change forms.Change, causes []engine.Cause) (launches []*worker.Launch, err error) {
	fired, data := slices.Clip(causes), change.Event()
	for _, topic := range change.Topics() {
		candidates, err := s.firings(ctx, Event{Topic: topic, Data: data, Source: SourceEntry})
		if err != nil {
			return nil, err
		}
		for _, launch := range candidates {
			cause := engine.Cause{Topic: topic, WorkflowID: launch.Definition.WorkflowID, NodeID: launch.Trigger}
			if !slices.ContainsFunc(fired, func(c engine.Cause) bool { return c.WorkflowID == cause.WorkflowID && c.NodeID == cause.NodeID }) {
				launch.Causes, fired, launches = append(slices.Clip(causes), cause), append(fired, cause), append(launches, launch)
			}
		}
	}
	if !change.Submitted {
		return launches, nil
	}
	own, err := s.deliveryLaunches(ctx, change)
	return append(launches, own...), err
}

// deliveryLaunches leaves out what a published workflow manages, so that nothing goes out twice.
func (s *Service) deliveryLaunches(ctx context.Context, change forms.Change) (launches []*worker.Launch, err error) {
	f, err := s.form(ctx, change.After.FormID)
	if err != nil {
		return nil, err
	}
	for _, d := range deliveries {
		if managers, err := s.managers(ctx, f.ID, d.topic); err != nil {
			return nil, err
		} else if len(managers) > 0 || !d.wanted(f) {
			continue
		}
		launch, err := s.errandLaunch(ctx, d.errand, value.ObjectOf("form", f.ID, "entry", change.After.ID))
		if err != nil {
			return nil, err
		}
		launch.Origin.Unlisted = false // A submission that did not arrive must be found.
		launches = append(launches, launch)
	}
	return launches, nil
}
