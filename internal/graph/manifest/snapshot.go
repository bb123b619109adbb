// Package manifest describes a workflow's inputs and outputs to its callers.
// The description is a snapshot, stored with the workflow, so that it does not
// drift when a node type changes.
package manifest

import (
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// The members of a workflow's document that hold its snapshot.
const (
	versionKey = "schema_version"
	inputsKey  = "parameter_schema"
	outputsKey = "output_schema"
)

// Snapshot is a workflow's published contract. Its JSON is that of META-4.
type Snapshot struct {
	Version string `json:"schema_version"`
	// Inputs and Outputs are JSON Schemas, or nil for a side with no ports.
	Inputs  *value.Object `json:"parameter_schema"`
	Outputs *value.Object `json:"output_schema"`
}

// Stored returns the snapshot that a workflow holds.
func Stored(w *workflow.Workflow) Snapshot {
	s := Snapshot{w.Extra.Text(versionKey), w.Extra.Object(inputsKey), w.Extra.Object(outputsKey)}
	if s.Version == "" {
		s.Version = "0.0.0"
	}
	return s
}

// Store puts the snapshot into a workflow.
func (s Snapshot) Store(w *workflow.Workflow) {
	w.Extra = w.Extra.Clone()
	for key, v := range value.ObjectOf(inputsKey, s.Inputs, outputsKey, s.Outputs, versionKey, s.Version).All() {
		w.Extra.Set(key, v)
	}
}

// Forget takes the snapshot out of a workflow.
func Forget(w *workflow.Workflow) {
	w.Extra = w.Extra.Clone()
	for _, key := range []string{inputsKey, outputsKey, versionKey} {
		w.Extra.Delete(key)
	}
}

func (s *Snapshot) side(side graph.Side) **value.Object {
	if side == graph.Inputs {
		return &s.Inputs
	}
	return &s.Outputs
}

// Bump is the part of a version that a change raises.
type Bump int

// The bumps. None rebuilds a snapshot under its old version.
const (
	Major Bump = iota
	Minor
	Patch
	None
)

// Next returns the snapshot to store when g's workflow is saved over previous,
// which is nil for a new one. It is rebuilt only if the interface changed, or if
// forced (MAN-18). An import keeps its own snapshot, and does not call Next.
// The warnings are for the log.
func Next(previous *workflow.Workflow, g *graph.Graph, bump Bump, forced bool) (next Snapshot, warnings []string) {
	if previous == nil {
		previous = &workflow.Workflow{}
	}
	next = Stored(previous)
	if !forced && slices.EqualFunc(previous.Inputs, g.Workflow.Inputs, sameInput) &&
		slices.EqualFunc(previous.Outputs, g.Workflow.Outputs, sameBinding) {
		return next, nil
	}
	b := &builder{Graph: g}
	return Snapshot{raised(next.Version, bump), b.schema(graph.Inputs), b.schema(graph.Outputs)}, b.warnings
}

func sameBinding(a, b workflow.Port) bool {
	return a.Name == b.Name && a.NodeID == b.NodeID && a.Port == b.Port
}

func sameInput(a, b workflow.Port) bool {
	return sameBinding(a, b) && a.Required == b.Required && value.Equal(notes(a), notes(b))
}

func raised(version string, bump Bump) string {
	if bump == None {
		return version
	}
	var digits [3]int
	if _, err := fmt.Sscanf(version, "%d.%d.%d", &digits[0], &digits[1], &digits[2]); err != nil || digits == [3]int{} {
		return "1.0.0"
	}
	digits[bump]++
	clear(digits[bump+1:])
	return fmt.Sprintf("%d.%d.%d", digits[0], digits[1], digits[2])
}
