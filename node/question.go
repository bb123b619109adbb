package node

import (
	"context"
	"time"

	"github.com/weirflow/weir/value"
)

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
)

// Question is something that a run asks a person.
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
	UserID string
}

// Ask pauses the job with a question. It returns [ErrPaused] at first; once the
// question is answered, the node's function runs again from its start and Ask
// returns the answer. Work before it that must not be repeated belongs in a [Step].
func Ask(ctx context.Context, q Question) (Answer, error) { return JobFrom(ctx).Recorder.Ask(q) }
