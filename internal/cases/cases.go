// Package cases reads, runs and writes a workflow's test cases.
package cases

import (
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// usualStart is where the clock stands in a case that does not say.
var usualStart = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// Case is one run of a workflow, and what must come of it.
type Case struct {
	Name string
	Line int

	launch        engine.Launch
	now           time.Time
	secrets, vars map[string]string
	// standIns and answers are by address: a node's id, after those of the nodes that run its workflow.
	standIns map[string]standIn
	answers  map[string][]any
	model    []node.Message
	expect   expectation
}

// standIn has a node's outcomes, in turn. For a node of a sub-workflow, it may have them child by child.
type standIn struct {
	outcomes []engine.Outcome
	byChild  [][]engine.Outcome
}

// expectation leaves unchecked what is nil.
type expectation struct {
	status                   engine.Status
	outputs, error, response *value.Object
	path                     []string
	replies                  []any
	// nodes has "runs", "given" and "outputs" by address.
	nodes *value.Object
}
