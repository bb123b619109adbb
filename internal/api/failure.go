package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/workflow"
)

// Failure is the body of every refusal.
type Failure struct {
	Status  int    `json:"-"`
	Success bool   `json:"success"`
	Message string `json:"error" doc:"For people. Its wording may change."`
	Code    string `json:"error_code" doc:"For programs. Its meaning never changes."`
	// Details are a workflow's problems.
	Details workflow.Problems `json:"details,omitempty"`
}

func (f *Failure) Error() string { return f.Message }

// GetStatus is for huma.
func (f *Failure) GetStatus() int { return f.Status }

// SetHeaders adds those that go with the status.
func (f *Failure) SetHeaders(header http.Header) {
	switch {
	case f.Status == http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case f.Status == http.StatusServiceUnavailable || f.Code == service.CodeQueueFull:
		header.Set("Retry-After", "5")
	}
}

var statuses = map[service.Reason]int{
	service.Internal:        http.StatusInternalServerError,
	service.Unavailable:     http.StatusServiceUnavailable,
	service.Invalid:         http.StatusBadRequest,
	service.Unauthenticated: http.StatusUnauthorized,
	service.Forbidden:       http.StatusForbidden,
	service.NotFound:        http.StatusNotFound,
	service.Conflict:        http.StatusConflict,
	service.Unprocessable:   http.StatusUnprocessableEntity,
	service.TooMany:         http.StatusTooManyRequests,
}

// Failure says what the caller is told of an error, and logs what it is not told (API-7).
func (r *Router) Failure(ctx context.Context, route string, err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	refusal := service.RefusalOf(err)
	status := statuses[refusal.Reason]
	if status >= http.StatusInternalServerError && ctx.Err() == nil {
		r.log.Error("a request failed", "route", route, "error", err)
	}
	return &Failure{Status: status, Message: refusal.Message, Code: refusal.Code, Details: refusal.Problems}
}

func refuse(w http.ResponseWriter, failure *Failure) { _ = WriteJSON(w, failure.Status, failure) }
