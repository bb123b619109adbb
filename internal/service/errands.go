package service

import (
	"context"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// SourceErrand is that of a delivery which Weir makes itself.
const SourceErrand = "errand"

// errand is a built-in workflow, in the short format. As a run, a delivery has
// retries, outlives a crash and can be looked at. Its id starts with a dot, which no stored workflow's can.
type errand struct{ id, text string }

// errandLaunch returns a launch for [worker.Worker.Queued]. It may write, so it
// comes before the transaction that the launch is stored in.
func (s *Service) errandLaunch(ctx context.Context, e errand, inputs *value.Object) (*worker.Launch, error) {
	w, err := workflow.Parse(e.id, []byte(e.text))
	if err != nil {
		return nil, err
	}
	shipped := &site{catalog: s.config.Catalog} // A stored type must not put a gate in its way.
	w, _ = graph.Load(w, shipped.catalog)
	w.ID = e.id
	d, err := s.define(ctx, shipped, pins{Main: pinned{Document: w.Object()}})
	if err != nil {
		return nil, err
	}
	return &worker.Launch{
		Definition: &d.Definition, Origin: store.Origin{Source: SourceErrand, Unlisted: true}, Launch: engine.Launch{Inputs: inputs},
	}, d.Plan.CheckInputs(inputs)
}

// mailErrand tries for about a day.
var mailErrand = errand{".mail", `
name: Mail
description: A message that Weir sends itself.
confirm: false
inputs: {to: send.to, subject: send.subject, text: send.text}
nodes:
  send:
    type: send_email
    config: {resend: true, maxRetries: 35, retryDelay: 1}
outputs: {message_id: send.message_id}
`}

// letter is a mail in plain text. To is one address.
type letter struct{ To, Subject, Text string }

// mailLaunch is [Service.errandLaunch] for a mail. It is nil where no SMTP server is set up.
func (s *Service) mailLaunch(ctx context.Context, l letter) (*worker.Launch, error) {
	if settings, err := s.mailSettings(ctx); err != nil || settings.Host == "" {
		return nil, err
	}
	return s.errandLaunch(ctx, mailErrand, value.ObjectOf("to", []any{l.To}, "subject", l.Subject, "text", l.Text))
}
