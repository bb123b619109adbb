package node

import (
	"errors"
	"fmt"
	"time"

	"github.com/weirflow/weir/value"
)

// Error is a failure with more to say than its message. Any other error that a
// node returns has the code "node_failed" and is not retried.
type Error struct {
	Code    string
	Message string
	// Retryable lets the job be tried again, up to the node's "maxRetries".
	Retryable bool
	// RetryAfter is the least time to wait before that.
	RetryAfter time.Duration
	// Details reaches the error edge beside the message.
	Details *value.Object
}

func (e *Error) Error() string { return e.Message }

// Invalid is the error for a parameter whose value the node cannot work with.
func Invalid(format string, args ...any) error {
	return &Error{Code: "invalid_parameter", Message: fmt.Sprintf(format, args...)}
}

// ErrStop ends the whole run as completed. A node returns it together with its
// outputs. Jobs in flight finish, and nothing more starts.
var ErrStop = errors.New("the run was stopped")

// ErrPaused is what [Ask] returns until its question is answered. The node must
// return it, wrapped or not.
var ErrPaused = errors.New("the job is waiting for an answer")
