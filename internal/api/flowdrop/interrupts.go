package flowdrop

import (
	"context"
	"slices"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const mostInterrupts = 1000

func (d *doors) interrupts() {
	answer := service.Need{service.AnswerAny, service.AnswerOwn}
	d.add("GET /interrupts", answer, d.inbox)
	d.add("GET /pipelines/{id}/interrupts", viewRuns, d.runInterrupts)
	d.add("GET /interrupts/{id}", slices.Concat(answer, viewJobs), func(r request) (any, error) {
		return oneInterrupt(d.Question(r.Context(), r.id()))
	})
	d.add("POST /interrupts/{id}", answer, resolveWith(d.Answer))
	d.add("POST /interrupts/{id}/callback", service.Need{service.AnswerCallback}, resolveWith(d.Callback))
	d.add("POST /interrupts/{id}/cancel", answer, func(r request) (any, error) {
		if _, err := r.optionalBody(); err != nil {
			return nil, err
		}
		return oneInterrupt(d.Dismiss(r.Context(), r.id()))
	})
}

// resolveWith reads the body first, so that a bad one says nothing about which ids exist (INT-19).
func resolveWith(resolve func(context.Context, string, any) (*service.Question, error)) handler {
	return func(r request) (any, error) {
		body, err := r.body()
		if err != nil {
			return nil, err
		} else if !body.Has("value") {
			return nil, service.Refuse(service.Invalid, "VALUE_REQUIRED", `The request's body needs a "value".`)
		}
		return oneInterrupt(resolve(r.Context(), r.id(), body.Get("value")))
	}
}

func (d *doors) inbox(r request) (any, error) {
	return listInterrupts(r, store.Pending, func(status store.QuestionStatus, limit int) ([]*service.Question, error) {
		return d.OwnInbox(r.Context(), status, limit)
	})
}

func (d *doors) runInterrupts(r request) (any, error) {
	run, err := d.Run(r.Context(), r.id())
	if err != nil {
		return nil, err
	}
	return listInterrupts(r, "", func(status store.QuestionStatus, limit int) ([]*service.Question, error) {
		return d.RunQuestions(r.Context(), run, status, limit)
	})
}

func listInterrupts(r request, status store.QuestionStatus, first func(store.QuestionStatus, int) ([]*service.Question, error)) (any, error) {
	if given, err := r.query("status"); err != nil {
		return nil, err
	} else if given != "" {
		status = store.QuestionStatus(given)
	}
	offset := r.offset()
	questions, err := first(status, offset+r.number("limit", mostInterrupts, 1, mostInterrupts))
	return api.Project(questions[min(offset, len(questions)):], interruptOf), err
}

// pendingInterrupt prefers a person's question to a timer or a callback. It is nil if there is none.
func (d *doors) pendingInterrupt(ctx context.Context, run *service.Run) (*value.Object, error) {
	if run.Status.Final() {
		return nil, nil
	}
	open, err := d.RunQuestions(ctx, run, store.Pending, largestPage)
	if len(open) == 0 {
		return nil, err
	}
	return interruptOf(open[max(0, slices.IndexFunc(open, (*service.Question).ForPerson))]), err
}

func oneInterrupt(q *service.Question, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return interruptOf(q), nil
}

// interruptOf writes the 24 keys of INT-22.
func interruptOf(q *service.Question) *value.Object {
	kind, message, schema := string(q.Kind), q.Message, q.Schema
	var expiresAt, scheduledAt, options any
	if !q.ExpiresAt.IsZero() {
		expiresAt = stamp(engine.InstantOf(q.ExpiresAt))
	}
	switch q.Kind {
	case node.Confirmation: // RT-GATE-1
		kind, schema = "schema_form", value.ObjectOf("type", "boolean", "presentation", "confirmation")
	case node.Choice:
		options = q.Options
	case node.Callback:
		kind = "external_call"
	case node.Timer:
		expiresAt, scheduledAt = nil, expiresAt
	default:
	}
	if q.Gate != nil && q.Gate.Arguments.Len() > 0 { // FlowDrop's clients show the message alone.
		message += "\n\n" + value.IndentedJSON(q.Gate.Arguments)
	}
	return value.ObjectOf(
		"id", q.ID, "type", kind, "status", string(q.Status), "message", message,
		"nodeId", q.NodeID, "workflowId", q.WorkflowID, "pipelineId", q.RunID, "sessionId", orNull(q.SessionID),
		"schema", schema, "options", options, "context", interruptContext(q), "defaultValue", q.Default, "responseData", q.Answer,
		"createdAt", stamp(q.CreatedAt), "expiresAt", expiresAt, "scheduledAt", scheduledAt,
		"resolvedAt", stamp(q.SettledAt), "resolvedBy", orNull(q.SettledBy),
		"direction", "outward", "jobId", engine.JobID(q.RunID, q.Job), "targetPipelineId", nil,
		"initiatorUid", orNull(q.OwnerID), "reason", nil, "linkedInterruptId", nil,
	)
}

// interruptContext holds the rest of what a client needs in order to ask.
func interruptContext(q *service.Question) any {
	rest := struct {
		Gate         bool          `json:"confirmation_gate,omitzero"`
		Arguments    *value.Object `json:"arguments,omitzero"`
		ConfirmLabel string        `json:"confirm_label,omitzero"`
		CancelLabel  string        `json:"cancel_label,omitzero"`
		Multiple     bool          `json:"multiple,omitzero"`
		Min          int           `json:"min,omitzero"`
		Max          int           `json:"max,omitzero"`
		Placeholder  string        `json:"placeholder,omitzero"`
		Multiline    bool          `json:"multiline,omitzero"`
		Changes      []node.Change `json:"changes,omitempty"`
		Approvers    []string      `json:"approvers,omitempty"`
	}{q.Gate != nil, nil, q.ConfirmLabel, q.CancelLabel, q.Multiple, q.Min, q.Max, q.Placeholder, q.Multiline, q.Changes, q.Approvers}
	if q.Gate != nil {
		rest.Arguments = q.Gate.Arguments
	}
	return rest
}
