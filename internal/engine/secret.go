package engine

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
)

// ShortestSecret is in bytes. A shorter one could not be masked without masking
// ordinary text.
const ShortestSecret = 4

// Secret is a value that must not be shown.
type Secret struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Hosts, unless empty, are all that it may be sent to: names, which may
	// start with "*.", with an optional port.
	Hosts []string `json:"-"`
}

func (c *call) secret(name string) (string, error) {
	run := c.driver.Run
	secret, err := run.engine.Vault.Secret(c.driver.ctx, name, c.WorkflowID)
	switch {
	case err != nil:
		return "", err
	case len(secret.Value) < ShortestSecret:
		return "", &node.Error{Code: "secret_too_short", Message: fmt.Sprintf(
			"The secret %q has fewer than %d characters, so it cannot be kept out of what is shown. Use a var.", name, ShortestSecret)}
	case len(secret.Hosts) > 0:
		if err := c.confine(secret); err != nil {
			return "", err
		}
	}
	run.fresh = append(run.fresh, run.learn([]Secret{secret})...)
	return secret.Value, nil
}

// learn masks these secrets from now on, and returns those that are new.
func (r *Run) learn(secrets []Secret) (fresh []Secret) {
	for _, secret := range secrets {
		if !slices.ContainsFunc(r.Secrets, func(known Secret) bool { return known.Value == secret.Value }) {
			r.Secrets, fresh = append(r.Secrets, secret), append(fresh, secret)
		}
	}
	if fresh != nil {
		r.mask.Store(NewMask(r.Secrets))
	}
	return fresh
}

// confine keeps a secret that has hosts within one job. Only a node that calls
// a URL gets it, that job reaches no other host, and its outcome is masked.
func (c *call) confine(secret Secret) error {
	if !slices.ContainsFunc(c.job.Node.Params, func(p plan.Param) bool { return p.Schema.Text("x-flow-tags") == string(tags.URL) }) {
		return &node.Error{Code: "secret_not_allowed", Message: fmt.Sprintf(
			"The secret %q may only be sent to %s, so only a node that calls a URL can use it.", secret.Name, strings.Join(secret.Hosts, ", "))}
	}
	c.hosted = append(c.hosted, secret)
	c.keepWithin(secret)
	return nil
}

// runLog names the run in each line, and masks it. Doing so only when a line is
// written costs a silent run nothing.
type runLog struct {
	run  *Run
	next slog.Handler
}

func (l *runLog) Enabled(ctx context.Context, level slog.Level) bool {
	return l.next.Enabled(ctx, level)
}

func (l *runLog) WithGroup(name string) slog.Handler { return &runLog{l.run, l.next.WithGroup(name)} }

func (l *runLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	return &runLog{l.run, l.next.WithAttrs(each(attrs, l.masked))}
}

func (l *runLog) Handle(ctx context.Context, line slog.Record) error {
	shown := slog.NewRecord(line.Time, line.Level, l.run.mask.Load().Text(line.Message), line.PC)
	shown.Add("run_id", l.run.ID(), "workflow_id", l.run.plan.Graph.Workflow.ID)
	for attr := range line.Attrs {
		shown.AddAttrs(l.masked(attr))
	}
	return l.next.Handle(ctx, shown)
}

func (l *runLog) masked(attr slog.Attr) slog.Attr {
	text := attr.Value.Resolve().String()
	if hidden := l.run.mask.Load().Text(text); hidden != text {
		return slog.String(attr.Key, hidden)
	}
	return attr
}
