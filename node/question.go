package node

import (
	"context"
	"time"

	"github.com/weirflow/weir/value"
)

// LongestWait bounds every timer and expiry. It is a hundred years.
const LongestWait = 100 * 365 * 24 * time.Hour

// QuestionKind says what sort of answer a question takes.
type QuestionKind string

const (
	// Confirmation is answered with true or false.
	Confirmation QuestionKind = "confirmation"
	// Choice is answered with an option's value, or a list of them if Multiple.
	Choice QuestionKind = "choice"
	// Text is answered with a string.
	Text QuestionKind = "text"
	// Form is answered with an object that satisfies Schema.
	Form QuestionKind = "form"
	// Review is answered with a decision on each of Changes:
	// {"decisions": {FIELD: {"accepted": true}}}.
	Review QuestionKind = "review"
	// Timer is answered by the clock, at ExpiresAt, unless a person ends it early.
	Timer QuestionKind = "timer"
	// Callback is answered by another system, with any value. See [Expect].
	Callback QuestionKind = "callback"
)

// Question is something that a run waits for, most often from a person.
type Question struct {
	Kind    QuestionKind `json:"kind"`
	Message string       `json:"message"`
	// Default is offered as the answer.
	Default any `json:"default,omitzero"`

	ConfirmLabel string `json:"confirm_label,omitzero"`
	CancelLabel  string `json:"cancel_label,omitzero"`

	Options  []Option `json:"options,omitzero"`
	Multiple bool     `json:"multiple,omitzero"`
	// Min and Max bound the number of options chosen, or of characters typed.
	// A Max of 0 is no bound.
	Min int `json:"min,omitzero"`
	Max int `json:"max,omitzero"`

	Placeholder string `json:"placeholder,omitzero"`
	Multiline   bool   `json:"multiline,omitzero"`

	Schema *value.Object `json:"schema,omitzero"`

	// ExpiresAt, unless zero, ends the wait. The job then leaves by its output
	// "timeout" if that is wired, and otherwise the run is cancelled.
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	// Approvers, unless empty, are all who may answer: "role:NAME", a user's
	// name, or an email address.
	Approvers []string `json:"approvers,omitzero"`
	// Link lets somebody without an account answer, on a page with a signed address.
	Link bool `json:"link,omitzero"`
	// Notify, if set, tells somebody about the question.
	Notify *Notifier `json:"-"`

	Changes []Change `json:"changes,omitzero"`
	// Diff, if set, is shown with the question.
	Diff *Diff `json:"diff,omitzero"`
}

// Notifier is a workflow that starts, once, when its question is stored. Its
// input "question" describes that, with the link as "url". It is cancelled when
// the question closes, and if it fails before then, so does the job.
type Notifier struct {
	// Workflow is an id, or an inline workflow, as in a [WorkflowFormat] parameter.
	Workflow any
	// Inputs are given beside "question".
	Inputs *value.Object
}

// Change is one proposal in a review.
type Change struct {
	Field    string `json:"field" node:"required" doc:"The name of what would change."`
	Label    string `json:"label" doc:"What the person sees in place of that name."`
	Original any    `json:"original" doc:"Its value now."`
	Proposed any    `json:"proposed" doc:"Its value if the change is accepted."`
}

// Option is one possible answer to a choice.
type Option struct {
	Value       any    `json:"value"`
	Label       string `json:"label,omitzero"`
	Description string `json:"description,omitzero"`
}

// Answer is a reply that has been checked against its question.
type Answer struct {
	Value any
	At    time.Time
	// UserID is empty when whoever answered has no identity.
	UserID     string
	QuestionID string
}

// Ask pauses the job with a question. It returns [ErrPaused] at first; once the
// question is answered, the node's function runs again from its start and Ask
// returns the answer. Work before it that must not be repeated belongs in a [Step].
func Ask(ctx context.Context, q Question) (Answer, error) { return JobFrom(ctx).Recorder.Ask(q) }

// Ticket tells the outside where to answer a question.
type Ticket struct {
	ID string
	// URL takes a callback's answer, or is the page of a question with a Link.
	// It is empty where no server listens.
	URL string
}

// Expect is [Ask] for a question that somebody must be told about. The question
// is stored first, so no answer comes too early, and then send is called, once.
// If that fails and no answer has come, the question is withdrawn. A crash during
// send fails the job with "outcome_unknown", even if its node is [Idempotent].
func Expect(ctx context.Context, q Question, send func(Ticket) error) (Answer, error) {
	return JobFrom(ctx).Recorder.Expect(q, send)
}
