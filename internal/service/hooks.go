package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// SourceWebhook is that of a run that a request to a trigger's address has started.
const SourceWebhook = "webhook"

// refusalsPerMinute is how often one address may be refused for one token, known or not.
const refusalsPerMinute = 60

// Received is what has come of a request to a trigger's address.
type Received struct {
	// Outcome is nil if only a test listener has taken the request.
	*Outcome
	// Reply is [node.ReplyAuto] only if a node was waited for.
	Reply     node.ReplyMode
	Duplicate bool
}

// errRefused is all that a sender learns, whether its token, its method or its credentials were wrong.
var errRefused = Refuse(Unauthenticated, "HOOK_REFUSED", "There is no webhook at this address that takes this request.")

var errHookLimit = Refuse(TooMany, "HOOK_RATE_LIMIT", "That was too many requests. Try again in a minute.")

// Receive takes a request from anybody. A refusal stores nothing, unless an author is listening.
func (s *Service) Receive(ctx context.Context, token, address string, req *node.Request) (*Received, error) {
	guesser := digest([]any{"refused", network(address), token})
	if s.rates.spent(guesser) {
		return nil, errHookLimit
	}
	received, err := s.receive(ctx, token, req)
	if errors.Is(err, errRefused) {
		s.rates.take(guesser, refusalsPerMinute)
	}
	return received, err
}

func (s *Service) receive(ctx context.Context, token string, req *node.Request) (*Received, error) {
	hook, err := s.store.Hook(ctx, token)
	if err != nil {
		return nil, instead(instead(err, store.ErrNotFound, errRefused), store.ErrBadText, errRefused)
	}
	req.At = s.engine.Now()
	refusal := errRefused
	if hook.Generation != "" { // The listener gets a copy, so that what is published misses nothing.
		if refusal, err = s.offerRequest(ctx, hook, req); err != nil {
			return nil, err
		}
	}
	received, err := s.startFromRequest(ctx, hook, req)
	switch {
	case !errors.Is(err, errRefused):
		return received, err
	case refusal != nil:
		return nil, refusal
	}
	return &Received{}, nil
}

func (s *Service) startFromRequest(ctx context.Context, hook store.Hook, req *node.Request) (*Received, error) {
	if hook.Published == 0 {
		return nil, errRefused
	}
	d, err := s.published(ctx, hook.WorkflowID)
	if err != nil && RefusalOf(err).Reason <= Unavailable {
		return nil, err
	} else if err != nil { // Nobody has been checked yet, so nobody is told.
		s.log.Error("a webhook's workflow cannot start", "workflow_id", hook.WorkflowID, "error", err)
		return nil, errRefused
	}
	n := d.Plan.Node(hook.NodeID)
	if n == nil {
		return nil, errRefused
	}
	keepFiles := s.holdFiles(ctx, req)
	verdict, secrets, err := s.judge(ctx, hook, n.Node, req)
	switch {
	case err != nil:
		return nil, err
	case !verdict.Accept:
		s.log.Info("a webhook refused a request", "workflow_id", hook.WorkflowID, "node_id", hook.NodeID, "reason", verdict.Reason)
		return nil, refusalOf(verdict)
	case verdict.PerMinute > 0 && !s.rates.take(hook.Token, verdict.PerMinute):
		return nil, errHookLimit
	}
	if err := keepFiles(verdict.Event); err != nil {
		return nil, err
	}
	trigger := store.Trigger{WorkflowID: hook.WorkflowID, NodeID: hook.NodeID, OwnerID: hook.OwnerID}
	launch, err := s.firing(ctx, trigger, Event{Data: verdict.Event, Key: verdict.Key, Source: SourceWebhook})
	if err != nil {
		return nil, err
	}
	received := &Received{Reply: cmp.Or(verdict.Reply, node.ReplyAuto)}
	if received.Reply == node.ReplyAuto && !leadsToResponse(d.Plan, n) {
		received.Reply = node.ReplyAtOnce
	}
	if launch.Secrets = secrets; received.Reply != node.ReplyAtOnce {
		launch.Wait, launch.UntilResponse = s.config.Wait, true
	}
	if received.Outcome, err = s.fire(ctx, launch); err != nil && RefusalOf(err).Reason > Unavailable {
		s.log.Error("a webhook's workflow cannot start", "workflow_id", hook.WorkflowID, "error", err)
		return nil, Refuse(Unavailable, "HOOK_UNAVAILABLE", "The webhook's workflow cannot start. Try again later.") // The cause is the operator's business.
	} else if err != nil {
		return nil, err
	}
	received.Duplicate = received.RunID != launch.RunID
	return received, nil
}

func refusalOf(verdict node.Verdict) *Refusal {
	if verdict.Malformed {
		return Refuse(Invalid, "HOOK_MALFORMED", "%s", verdict.Reason)
	}
	return errRefused
}

// judge asks a node about a request. The secrets are those that the event itself
// holds, as GitHub's first one holds the address, and that must be masked in it.
func (s *Service) judge(ctx context.Context, hook store.Hook, n *graph.Node, req *node.Request) (verdict node.Verdict, secrets []engine.Secret, err error) {
	settings, secrets, err := s.inboundSettings(ctx, hook.WorkflowID, n)
	if coded, ok := errors.AsType[*node.Error](err); ok && coded.Retryable {
		return verdict, nil, fmt.Errorf("%w: %w", store.ErrUnavailable, err)
	} else if err == nil {
		verdict, err = askNode(ctx, n.Kind.Processor, settings, req)
	}
	if err != nil {
		verdict = node.Verdict{Reason: "The node cannot check requests: " + err.Error()}
	}
	secrets = append(secrets, engine.Secret{Name: node.SettingToken, Value: hook.Token})
	if !verdict.Accept {
		verdict.Reason = engine.NewMask(secrets).Text(strings.ToValidUTF8(cmp.Or(verdict.Reason, "The node did not accept it."), "\uFFFD"))
		return verdict, nil, nil
	}
	verdict.Event = orEmpty(verdict.Event)
	event := value.JSON(verdict.Event)
	return verdict, slices.DeleteFunc(secrets, func(secret engine.Secret) bool {
		return !strings.Contains(event, strings.Trim(value.JSON(strings.TrimSpace(secret.Value)), `"`))
	}), nil
}

func askNode(ctx context.Context, p *node.Processor, settings *value.Object, req *node.Request) (verdict node.Verdict, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it panicked: %v", cause)
		}
	}()
	if verdict, err = p.HandleRequest(ctx, settings, req); err == nil {
		_, err = value.From(verdict.Event)
	}
	return verdict, err
}

// inboundSettings fills in secrets and vars. There is no run yet that a flow tag could read.
func (s *Service) inboundSettings(ctx context.Context, workflowID string, n *graph.Node) (settings *value.Object, secrets []engine.Secret, err error) {
	lookup := func(ref *tags.Ref) (any, bool, error) {
		switch ref.Root {
		case tags.Vars:
			text, err := s.engine.Vault.Var(ctx, ref.Path[0])
			return text, true, err
		case tags.Secrets:
			secret, err := s.engine.Vault.Secret(ctx, ref.Path[0], workflowID)
			if err == nil && len(secret.Hosts) > 0 {
				err = fmt.Errorf("the secret %q is only for sending to %s", secret.Name, strings.Join(secret.Hosts, ", "))
			}
			secrets = append(secrets, secret)
			return secret.Value, true, err
		}
		return nil, false, nil
	}
	settings = n.Effective.Clone()
	for name, template := range n.Templates {
		v, _, err := template.Resolve(lookup)
		if err != nil {
			return nil, secrets, err
		}
		settings.Set(name, v)
	}
	return settings, secrets, nil
}

// leadsToResponse reports whether a node that responds can run when this trigger has fired.
func leadsToResponse(p *plan.Plan, trigger *plan.Node) bool {
	for n := range p.All {
		if !n.Has(node.Responds) {
			continue
		}
		upstream := n.Upstream()
		if slices.Contains(upstream, trigger.Node) || !slices.ContainsFunc(upstream, func(u *graph.Node) bool { return u.Has(node.IsTrigger) }) {
			return true
		}
	}
	return false
}
