// Package migrate makes a batch of edits to a workflow, all or none. Unlike the
// doctor, it never gives back a broken one.
package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/edit"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// The outcomes, of a batch or of one step. A step after a refused one is skipped.
const (
	Applied = "applied"
	Noop    = "noop"
	Refused = "refused"
	Skipped = "skipped"
)

// MaxOperations is the most in one batch.
const MaxOperations = 200

// Report says what became of one workflow.
type Report struct {
	Workflow string `json:"workflow"`
	Outcome  string `json:"outcome"`
	// Steps has the outcome of each operation. None is kept if the batch is refused.
	Steps []string `json:"steps"`
	// Problems are the reasons for a refusal, or else the result's warnings.
	Problems workflow.Problems `json:"problems"`
	// Version is the one that the migration published, if any.
	Version int64 `json:"version,omitzero"`
}

// Migrator migrates workflows.
type Migrator struct {
	Catalog *catalog.Catalog
	// Check validates a workflow as its place demands: a file's, or a server's.
	Check func(*workflow.Workflow) workflow.Problems
	// Unfinished is for a draft: it may keep the errors that it has.
	Unfinished bool
}

// Read takes a migration's operations, as a file or a request lists them.
func Read(list []any) (ops []edit.Op, err error) {
	if len(list) == 0 || len(list) > MaxOperations {
		return nil, fmt.Errorf("a migration has from 1 to %d operations, and this has %d", MaxOperations, len(list))
	}
	for i, item := range list {
		op, err := edit.Read(item)
		if err = cmp.Or(err, repeatable(op)); err != nil {
			return nil, fmt.Errorf("operation %d: %w", i+1, err)
		}
		ops = append(ops, op)
	}
	return ops, nil
}

func repeatable(op edit.Op) error {
	if op.Index == nil {
		return nil
	}
	return &edit.Refusal{Code: edit.CodeInvalid, Message: `A migration takes no "index", since a second run would find something else there.`}
}

// Run returns the migrated copy of w, or nil unless the outcome is [Applied].
func (m Migrator) Run(w *workflow.Workflow, ops []edit.Op) (*workflow.Workflow, Report) {
	report := Report{Workflow: w.ID, Outcome: Refused, Steps: slices.Repeat([]string{Skipped}, len(ops))}
	next := w
	for i, op := range ops {
		edited, err := m.step(next, op)
		if refusal, refused := errors.AsType[*edit.Refusal](err); refused { // MIG-6
			report.Steps[i] = Refused
			report.Problems = workflow.Problems{w.Locate(workflow.Problem{
				Code: refusal.Code, Severity: workflow.Error, Locator: "workflow", Message: fmt.Sprintf("Operation %d: %s", i+1, refusal.Message),
			})}
			return nil, report
		}
		if report.Steps[i] = Applied; same(next, edited) {
			report.Steps[i] = Noop
		}
		next = edited
	}
	if same(w, next) { // MIG-3
		report.Outcome = Noop
		return nil, report
	}
	if report.Problems = m.judge(w, next); report.Problems.HasErrors() { // MIG-1
		return nil, report
	}
	report.Outcome = Applied
	return next, report
}

func same(a, b *workflow.Workflow) bool { return value.Equal(a.Object(), b.Object()) }

func (m Migrator) step(w *workflow.Workflow, op edit.Op) (*workflow.Workflow, error) {
	if err := cmp.Or(op.Check(), repeatable(op)); err != nil {
		return nil, err
	}
	if op.Op == edit.ReplaceNodeType {
		if err := m.checkPorts(w, op); err != nil {
			return nil, err
		}
	}
	return edit.Apply(w, m.Catalog, op)
}

// checkPorts refuses a new type that has no place for a port in use (MIG-4).
func (m Migrator) checkPorts(w *workflow.Workflow, op edit.Op) error {
	for _, n := range w.Nodes {
		if !op.Selects(&n) || n.Type == op.Type {
			continue
		}
		n.Type = op.Type
		retyped := graph.Bind(&workflow.Workflow{Nodes: []workflow.Node{n}, Metadata: w.Metadata}, m.Catalog).Nodes[0]
		if retyped.Kind == nil {
			return &edit.Refusal{Code: "TYPE_UNKNOWN", Message: strings.TrimSpace(fmt.Sprintf("There is no type %q that can run. %s", op.Type, suggest.Hint(op.Type, m.Catalog.IDs())))}
		}
		var lost []string
		for side, names := range map[graph.Side]map[string]string{graph.Inputs: op.Inputs, graph.Outputs: op.Outputs} {
			for _, port := range edit.UsedPorts(w, n.ID, side) {
				if name := cmp.Or(names[port], port); !retyped.HasPort(side, name) {
					lost = append(lost, fmt.Sprintf("%s %q", side.Singular(), name))
				}
			}
		}
		if slices.Sort(lost); lost != nil {
			return &edit.Refusal{Code: "PORT_UNMAPPED", Message: fmt.Sprintf(
				`Node %q uses what the type %q does not have: %s. Map each under "inputs" or "outputs".`, n.ID, op.Type, strings.Join(lost, ", "))}
		}
	}
	return nil
}

// judge also refuses a port or a setting that the batch has left unknown. FlowDrop's
// format only warns of those, and a slip in a migration would break every workflow at once.
func (m Migrator) judge(before, after *workflow.Workflow) workflow.Problems {
	had := map[string]int{}
	for _, p := range m.Check(before) {
		had[p.Code+p.Message]++
	}
	problems := m.Check(after)
	for i, p := range problems {
		had[p.Code+p.Message]--
		switch isNew := had[p.Code+p.Message] < 0; {
		case isNew && (p.Code == validate.UnknownPort || p.Code == validate.UnknownSetting):
			problems[i].Severity = workflow.Error
		case !isNew && m.Unfinished:
			problems[i].Severity = workflow.Warning
		}
		problems[i].Line, problems[i].Column = 0, 0 // The lines are those from before the edits.
	}
	return problems
}
