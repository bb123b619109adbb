// Package limit states what one expression may use, and keeps the count.
package limit

import (
	"context"
	"errors"
	"fmt"

	"github.com/weirflow/weir/value"
)

const (
	// Source is the length of the longest template or expression, in bytes.
	Source = 1 << 20
	// Path is the length of the longest property path or JSONPath, in bytes.
	Path = 4096
	// Nesting is how deeply brackets, operators, tags and calls may nest.
	Nesting = 256
	// Steps is the work of one evaluation. An operator, a call, a tag or a loop's
	// round is one step, and so are four items or 64 bytes read or built.
	Steps = 10_000_000
	// Text is the length of the longest text that may be built, in bytes.
	Text = 16 << 20
	// Range is the most items in a range or a padded batch.
	Range = 100_000

	// BytesPerStep is how much text one step pays for.
	BytesPerStep = 64

	itemsPerStep      = 4
	stepsBetweenPolls = 1024
)

// ErrExceeded is in the chain of every error about a limit.
var ErrExceeded = errors.New("limit exceeded")

// The error of each limit.
var (
	ErrSteps   = fmt.Errorf("%w: an expression may take %d steps", ErrExceeded, Steps)
	ErrText    = fmt.Errorf("%w: an expression may build %d MiB of text", ErrExceeded, Text>>20)
	ErrRange   = fmt.Errorf("%w: a range may have %d items", ErrExceeded, Range)
	ErrCalls   = fmt.Errorf("%w: calls may nest %d deep", ErrExceeded, Nesting)
	ErrTooDeep = fmt.Errorf("%w: a value may nest %d deep", ErrExceeded, value.MaxDepth)
)

// Meter counts the steps of one evaluation and watches its context. Past a
// limit it calls [Fail].
type Meter struct {
	Context         context.Context
	steps, nextPoll int
}

// Step counts n steps.
func (m *Meter) Step(n int) {
	if m.steps += n; m.steps >= m.nextPoll {
		m.Poll()
	}
}

// Poll checks the count and the context now.
func (m *Meter) Poll() {
	if m.steps > Steps {
		Fail(ErrSteps)
	}
	Check(m.Context.Err())
	m.nextPoll = min(m.steps+stepsBetweenPolls, Steps+1)
}

// Items counts the handling of n items.
func (m *Meter) Items(n int) { m.Step(1 + n/itemsPerStep) }

// Touch counts one pass over v, but not over the values inside it.
func (m *Meter) Touch(v any) {
	switch v := v.(type) {
	case string:
		m.Step(len(v) / BytesPerStep)
	case []any:
		m.Items(len(v))
	case *value.Object:
		m.Step(v.Len())
	case interface{ Len() int }:
		m.Step(v.Len() / BytesPerStep)
	}
}

// Walk counts one pass over all of v. Values share their parts, so a few steps
// can build one that takes years to compare or encode: call Walk first.
func (m *Meter) Walk(v any) { m.walk(v, 0) }

func (m *Meter) walk(v any, depth int) {
	if depth > value.MaxDepth {
		Fail(ErrTooDeep)
	}
	m.Touch(v)
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			m.walk(item, depth+1)
		}
	case *value.Object:
		for _, item := range v.All() {
			m.walk(item, depth+1)
		}
	}
}
