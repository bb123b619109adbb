package node

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/weirflow/weir/value"
)

// Job is one execution of one node, and its way to the world.
type Job struct {
	// ID stays the same through retries, pauses and crashes, which makes it an
	// idempotency key.
	ID         string
	RunID      string
	WorkflowID string
	NodeID     string
	// Attempt counts from 1.
	Attempt int
	// Inputs are what the run was launched with, by their declared names.
	Inputs *value.Object

	HTTP        HTTPClient
	Expressions Expressions
	Now         func() time.Time
	Log         *slog.Logger
	Recorder    Recorder
	Binder      Binder
	Spawner     Spawner
	Limiter     Limiter
	Toolbox     Toolbox
	Models      Models
	Memory      Memory
	Documents   Documents
	Files       Files
	Resources   Resources
	Mail        Mailer
	// Test is whether the run is a test.
	Test       bool
	Entries    Entries
	Console    Console
	Dialer     Dialer
	Collector  Collector
	Responder  Responder
	Supervisor Supervisor
	// MayRunCommands is whether the operator lets nodes start programs.
	MayRunCommands bool
}

// Limiter shares rate limits among runs.
type Limiter interface {
	// Reserve gives the instant at which a job may go on, such that no more than
	// limit reservations of an identifier fall in any window. The same job gets
	// the same instant again, until a window has passed since that instant.
	Reserve(ctx context.Context, identifier, jobID string, limit int, window time.Duration) (time.Time, error)
}

// HTTPClient makes requests that are kept away from private addresses. Reading
// a body past the size limit is an error.
type HTTPClient interface {
	Do(req *http.Request, options HTTPOptions) (*http.Response, error)
}

// Dialer makes TCP connections under the same guard, for other protocols.
type Dialer interface {
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

// HTTPOptions adjusts one request.
type HTTPOptions struct {
	// AllowInternal lifts the guard. It must come from a closed parameter, never
	// from one that an author or an edge can set.
	AllowInternal bool
	// NoRedirects returns a redirect as the response.
	NoRedirects bool
	// Admit, if set, may refuse the address, that of each redirect, and the proxy's.
	Admit func(*url.URL) error
	// CheckOnly sends nothing, and gives no response. It only refuses an address
	// that the request would be refused for.
	CheckOnly bool
	// Credential names the one that signs the request in. The node never sees it,
	// and an address outside its hosts is refused. Take the name from a setting
	// with the format "credential", which the editor shows as a picker.
	Credential string
	// Streamed lifts the size limit from a successful response's body, for a node
	// that does not hold it in memory.
	Streamed bool
	// Proxy is the http, https or socks5 URL of one to tunnel through. The guard
	// applies to it and to the request's own address.
	Proxy string
	// CA holds certificates in PEM form, to trust besides the system's.
	CA string
}

// Expressions compiles templates and expressions, each only once. The engines
// are "twig", "expression_language", "property_path" and "jsonpath".
type Expressions interface {
	Compile(engine, source string) (Expression, error)
}

// Expression is a compiled template or expression.
type Expression interface {
	// Eval computes the expression over data. A template escapes HTML.
	Eval(ctx context.Context, data any) (any, error)
	// EvalRaw is Eval without the escaping.
	EvalRaw(ctx context.Context, data any) (any, error)
	// Matches returns everything in data that a path selects.
	Matches(ctx context.Context, data any) ([]any, error)
}

// Recorder keeps what a job does besides returning outputs. Nodes use it through
// [Warn], [Reply], [Step], [Ask] and [Expect].
type Recorder interface {
	Warn(message string)
	Reply(text string)
	Step(name string, do func() (any, error)) (any, error)
	Ask(q Question) (Answer, error)
	Expect(q Question, send func(Ticket) error) (Answer, error)
}

// Binder resolves a parameter again, with {{ item }} standing for one row. Nodes
// use it through [ForItem].
type Binder interface {
	ForItem(parameter string, item any) (any, error)
}

type jobKey struct{}

// WithJob returns a context in which [JobFrom] finds the job.
func WithJob(ctx context.Context, job *Job) context.Context {
	return context.WithValue(ctx, jobKey{}, job)
}

// JobFrom returns the job that a node's function was called for. Outside a run
// it is empty; package nodetest runs a node with a real one.
func JobFrom(ctx context.Context) *Job {
	if job, ok := ctx.Value(jobKey{}).(*Job); ok {
		return job
	}
	return &Job{}
}

// Warn puts a warning on the job and its run. A node warns whenever it cuts,
// drops or defaults something.
func Warn(ctx context.Context, message string) { JobFrom(ctx).Recorder.Warn(message) }

// Reply shows text to whoever started the run.
func Reply(ctx context.Context, text string) { JobFrom(ctx).Recorder.Reply(text) }

// Step calls do once for the job. When the job is entered again, after a pause,
// a retry or a crash, Step returns the recorded result instead. The name must
// be unique within the job, and a failure is not recorded.
func Step[T any](ctx context.Context, name string, do func() (T, error)) (T, error) {
	var result T
	recorded, err := JobFrom(ctx).Recorder.Step(name, func() (any, error) {
		fresh, err := do()
		if err != nil {
			return nil, err
		}
		return value.From(fresh)
	})
	if err != nil {
		return result, err
	}
	err = value.Decode(recorded, &result)
	return result, err
}

// ForItem returns the value that a parameter tagged `tags:"item"` has for one
// row. A key that the row lacks reads as null.
func ForItem(ctx context.Context, parameter string, item any) (any, error) {
	return JobFrom(ctx).Binder.ForItem(parameter, item)
}
