package node

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/weirflow/weir/value"
)

// HasTestOverride is the capability of a processor with a [TestOverride].
const HasTestOverride Capability = "has_test_mode_override"

// OutputTestNote is the output in which a stand-in says what it left undone. See [TestNote].
const OutputTestNote = "test_note"

// TestOverride is a stand-in, which a test run calls in place of the node's
// function unless the author or the launch chooses the real call. It gives the
// same outputs and changes nothing outside the run, so it passes no gate.
type TestOverride struct {
	run           func(context.Context, *value.Object) (*value.Object, error)
	typed         *Processor
	realByDefault bool
}

// StandIn declares one from a function between the same structs as the node's own.
func StandIn[In, Out any](run func(context.Context, In) (Out, error)) TestOverride {
	typed := New("stand-in", run)
	return TestOverride{run: typed.Run, typed: typed}
}

// StandInUntyped is [StandIn] for a processor made with [NewUntyped].
func StandInUntyped(run func(ctx context.Context, params *value.Object) (*value.Object, error)) TestOverride {
	return TestOverride{run: NewUntyped("stand-in", nil, nil, run).Run}
}

// OnRequest has a test make the real call unless the stand-in is chosen.
func (o TestOverride) OnRequest() TestOverride {
	o.realByDefault = true
	return o
}

func (o TestOverride) apply(p *Processor) {
	switch {
	case o.run == nil:
		p.fault = errors.New("its TestOverride does not come from StandIn or StandInUntyped")
	case o.typed != nil && (!value.Equal(o.typed.parameters, p.parameters) || !value.Equal(o.typed.outputs, p.outputs)):
		p.fault = errors.New("its stand-in has other parameters or outputs than the node")
	}
	p.standIn = o
	HasTestOverride.apply(p)
}

// StandsInByDefault reports whether a test calls the stand-in when nobody has chosen.
func (p *Processor) StandsInByDefault() bool { return p.standIn.run != nil && !p.standIn.realByDefault }

type noteKey struct{}

// RunStandIn is [Processor.Run] for the stand-in, which the processor must have.
func (p *Processor) RunStandIn(ctx context.Context, params *value.Object) (*value.Object, error) {
	var note string
	outputs, err := p.standIn.run(context.WithValue(ctx, noteKey{}, &note), params)
	if outputs != nil && note != "" {
		outputs.Set(OutputTestNote, strings.ToValidUTF8(note, "\uFFFD"))
	}
	return outputs, err
}

// TestNote lets a stand-in say what the real call would have done. Elsewhere it does nothing.
func TestNote(ctx context.Context, format string, args ...any) {
	if note, ok := ctx.Value(noteKey{}).(*string); ok {
		*note = fmt.Sprintf(format, args...)
	}
}
