package service

import (
	"errors"
	"fmt"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/workflow"
)

// Reason is the family of a refusal.
type Reason int

// The reasons. Internal and Unavailable are no fault of the caller's.
const (
	Internal Reason = iota
	Unavailable
	Invalid
	Unauthenticated
	Forbidden
	NotFound
	Conflict
	Unprocessable
	TooMany
)

// Refusal is an error that may be shown to the caller. A code never changes its meaning (API-8).
type Refusal struct {
	Reason   Reason
	Code     string
	Message  string
	Problems workflow.Problems
}

func (r *Refusal) Error() string { return r.Message }

// Refuse makes a refusal.
func Refuse(reason Reason, code, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeValidation is that of a refusal with problems.
const CodeValidation = "VALIDATION_FAILED"

// CodeQueueFull is that of a launch which may soon be tried again.
const CodeQueueFull = "QUEUE_FULL"

func invalidWorkflow(problems workflow.Problems) *Refusal {
	return &Refusal{Unprocessable, CodeValidation, "Workflow validation failed", problems}
}

// RefusalOf says what a caller may be told of any error. It leaks no internals (API-7).
func RefusalOf(err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	if problems, ok := errors.AsType[workflow.Problems](err); ok {
		return invalidWorkflow(problems)
	}
	if input, ok := errors.AsType[*plan.InputError](err); ok {
		return Refuse(Invalid, "INVALID_INPUTS", "%s", input.Message)
	}
	if model, ok := errors.AsType[*engine.ModelError](err); ok {
		return Refuse(Conflict, "MODEL_NOT_CONFIGURED", "%s", model.Message)
	}
	if answer, ok := errors.AsType[*question.InvalidAnswer](err); ok {
		return Refuse(Invalid, "INVALID_ANSWER", "%s", answer.Error())
	}
	if faults, ok := errors.AsType[forms.Faults](err); ok {
		return Refuse(Invalid, "ENTRY_INVALID", "%s", faults.Error())
	}
	switch {
	case errors.Is(err, store.ErrBadText):
		return Refuse(Invalid, "INVALID_TEXT", "A name or an id holds a NUL character, or is not UTF-8.")
	case errors.Is(err, store.ErrUnavailable):
		return Refuse(Unavailable, "STORAGE_UNAVAILABLE", "The server cannot use its database at the moment. Try again later.")
	case errors.Is(err, worker.ErrQueueFull):
		return Refuse(TooMany, CodeQueueFull, "Too many of this workflow's runs are waiting for their turn. Try again later.")
	case errors.Is(err, worker.ErrPaused):
		return Refuse(Unavailable, "SERVER_PAUSED", "The server was started with --paused, so it starts no run.")
	case errors.Is(err, worker.ErrStopping), errors.Is(err, engine.ErrAbandoned):
		return Refuse(Unavailable, "SHUTTING_DOWN", "The server is shutting down. Try again later.")
	}
	return Refuse(Internal, "INTERNAL_ERROR", "The server could not do that. Its log says why.")
}

// instead replaces one of the store's errors with a refusal.
func instead(err, sentinel error, refusal *Refusal) error {
	if errors.Is(err, sentinel) {
		return refusal
	}
	return err
}
