package service

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// What may start a run. A child has its parent's source.
const (
	SourceAPI     = "api"
	SourceTest    = "test"
	SourceRerun   = "rerun"
	SourceFailure = "failure"
	SourceChat    = "chat"
)

const longestKey = 255

// Launch is a request for a run.
type Launch struct {
	WorkflowID string
	Inputs     *value.Object
	Message    *string
	Event      *value.Object
	Trigger    string
	Labels     map[string]string
	// Wait holds the reply until the run ends or has to wait, within the server's limit.
	Wait           bool
	IdempotencyKey string
	// Draft tests the draft, in which the Pinned nodes give these outputs and do not run.
	Draft  bool
	Pinned map[string]*value.Object
	// StandIns overrules the choices of a test's nodes, and Step has it pause after each job.
	StandIns engine.StandIns
	Step     bool
	// Document, unless nil, is tested in place of the saved draft.
	Document *value.Object
	From     Seed
	// Session, unless empty, makes the run a turn of it.
	Session string
	builtIn *definition
}

// Outcome is where a run stands when its caller is answered.
type Outcome = worker.Outcome

// Launch starts a run, which then finishes whatever happens to the server.
func (s *Service) Launch(ctx context.Context, request Launch) (*Outcome, error) {
	actor, err := Allow(ctx, ExecuteWorkflows)
	if err != nil {
		return nil, err
	} else if request.Session != "" {
		return s.launchAsTurn(ctx, request)
	}
	return s.launch(ctx, request, store.Origin{OwnerID: actor.ID, Source: SourceAPI}, func(d *definition, launch *worker.Launch) error {
		if request.From == (Seed{}) {
			return nil
		}
		return s.seed(ctx, d, launch, request.From)
	})
}

// launch has adapt complete the launch, once its workflow is known.
func (s *Service) launch(ctx context.Context, request Launch, origin store.Origin, adapt func(*definition, *worker.Launch) error) (_ *Outcome, err error) {
	switch origin.IdempotencyKey = request.IdempotencyKey; {
	case len(request.Pinned) > 0 && !request.Draft:
		return nil, Refuse(Invalid, "PINNED_NEEDS_DRAFT", "Only a test of the draft may pin outputs.")
	case request.Document != nil && !request.Draft:
		return nil, Refuse(Invalid, "DOCUMENT_NEEDS_DRAFT", "Only a test of the draft may bring its own document.")
	case (request.Step || request.StandIns != "") && !request.Draft:
		return nil, Refuse(Invalid, "TEST_NEEDS_DRAFT", "Only a test of the draft may be stepped, or choose its stand-ins.")
	case len(request.IdempotencyKey) > longestKey:
		return nil, Refuse(Invalid, "INVALID_IDEMPOTENCY_KEY", "An idempotency key has at most %d bytes.", longestKey)
	}
	launch := &worker.Launch{
		Origin: origin,
		Launch: engine.Launch{Inputs: request.Inputs, Message: request.Message, Event: request.Event, Trigger: request.Trigger, Pinned: request.Pinned},
	}
	if launch.Labels, err = givenLabels(request.Labels); err != nil {
		return nil, err
	} else if err := s.checkFiles(ctx, &launch.Launch); err != nil {
		return nil, err
	}
	if request.IdempotencyKey != "" {
		launch.Origin.PayloadDigest = digest(value.ObjectOf("inputs", orEmpty(request.Inputs), "message", request.Message,
			"event", orEmpty(request.Event), "trigger", request.Trigger, "draft", request.Draft, "pinned", request.Pinned,
			"document", orEmpty(request.Document), "from", request.From)) + request.Session + string(request.StandIns)
		if request.Step {
			launch.Origin.PayloadDigest += "step"
		}
		if outcome, err := s.launchedBefore(ctx, request, launch.Origin); !errors.Is(err, store.ErrNotFound) {
			return outcome, err
		}
	}
	d := request.builtIn
	switch {
	case d != nil:
		launch.Origin.Unlisted = true
	case request.Draft:
		launch.Origin.Source = SourceTest
		d, err = s.draft(ctx, request.WorkflowID, request.trial)
	default:
		d, err = s.published(ctx, request.WorkflowID)
	}
	if err == nil {
		err = adapt(d, launch)
	}
	if err != nil {
		return nil, err
	}
	if request.Draft {
		launch.Test, launch.Step = &engine.Test{StandIns: request.StandIns}, request.Step
	}
	outcome, err := s.start(ctx, d, launch, request.Wait)
	if errors.Is(err, store.ErrConflict) {
		return s.launchedBefore(ctx, request, launch.Origin)
	}
	return outcome, err
}

// trial takes the workflow's id, and so its secrets, whatever the document calls itself.
func (l Launch) trial(saved *workflow.Workflow) (*workflow.Workflow, error) {
	if l.Document == nil {
		return saved, nil
	}
	document, err := workflow.FromObject(l.Document)
	if err == nil {
		document.ID = l.WorkflowID
	}
	return document, err
}

func (s *Service) start(ctx context.Context, d *definition, launch *worker.Launch, wait bool) (*Outcome, error) {
	if wait && !d.Plan.Settings.Strategy.CallerWaits {
		return nil, Refuse(Invalid, "CANNOT_WAIT", "The workflow %q is asynchronous, so a launch cannot wait for it.", d.WorkflowID) // MAN-19
	} else if wait {
		launch.Wait = s.config.Wait
	}
	if launch.Origin.Source == SourceTest && launch.Test == nil {
		launch.Test = &engine.Test{}
	}
	launch.Definition = &d.Definition
	return s.worker.Launch(ctx, launch)
}

// draft returns what a test runs: the draft, after the edit if there is one.
func (s *Service) draft(ctx context.Context, id string, edit Edit) (*definition, error) {
	actor, err := Allow(ctx, EditWorkflows)
	if err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	w, err := s.workflow(ctx, id, Draft)
	if err != nil {
		return nil, err
	}
	var live *workflow.Workflow
	if w.Published > 0 {
		live, err = s.document(ctx, w.Workflow, Published)
	}
	if err == nil && edit != nil {
		w.Document, err = edit(w.Document)
	}
	if err == nil {
		dropTokens(current.catalog, w.Document)
		err = guard(actor, current.catalog, live, w.Document)
	}
	if err != nil {
		return nil, err
	}
	return s.define(ctx, current, pins{Main: pinned{Document: w.Document.Object()}})
}

// launchedBefore answers for the run that has this key, if it had the same payload (DUR-8).
func (s *Service) launchedBefore(ctx context.Context, request Launch, origin store.Origin) (*Outcome, error) {
	run, err := s.store.RunByKey(ctx, request.WorkflowID, origin.OwnerID, origin.IdempotencyKey)
	if err != nil {
		return nil, err
	} else if run.PayloadDigest != origin.PayloadDigest {
		return nil, Refuse(Conflict, "IDEMPOTENCY_KEY_REUSED", "That idempotency key was used for a launch with other inputs.")
	}
	until := time.Now()
	if request.Wait {
		until = until.Add(s.config.Wait)
	}
	return s.worker.Await(ctx, run.ID, until)
}

// digest is the same for values that differ only in the order of their keys.
func digest(v any) string {
	sum := sha256.Sum256(value.AppendJSON(nil, sortedKeys(v)))
	return hex.EncodeToString(sum[:])
}

func sortedKeys(v any) any {
	switch v := v.(type) {
	case []any:
		sorted := make([]any, len(v))
		for i, item := range v {
			sorted[i] = sortedKeys(item)
		}
		return sorted
	case *value.Object:
		sorted := value.NewObject(v.Len())
		for _, key := range slices.Sorted(slices.Values(v.Keys())) {
			sorted.Set(key, sortedKeys(v.Get(key)))
		}
		return sorted
	}
	return v
}
