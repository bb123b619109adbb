// Package doctor finds what is wrong with a workflow, and mends it one step at
// a time. Unlike a migration, a remedy may leave other faults standing.
package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/workflow"
)

// Doctor examines workflows.
type Doctor struct {
	Catalog *catalog.Catalog
	// Check validates a workflow as its place demands: a file's, or a server's.
	Check func(*workflow.Workflow) (*plan.Plan, workflow.Problems)
	// Lacks says why a [graph.Need] cannot be had, or else gives "". It may be nil.
	Lacks func(kind, name string) string
	// OffersNothing leaves out the remedies.
	OffersNothing bool
}

// Finding is a problem, with what can be done about it.
type Finding struct {
	// ID is the code and the target. It outlasts edits to other parts.
	ID string `json:"id"`
	workflow.Problem
	// Target is the locator, with an edge's id or an entry's name in place of its position.
	Target string `json:"target"`
	// Node is the id of the node at fault, if one is.
	Node     string   `json:"node,omitzero"`
	Remedies []Remedy `json:"remedies"`

	part part
}

// Diagnosis is all that was found.
type Diagnosis struct {
	Findings []Finding
	// Plan is nil if the workflow has an error.
	Plan *plan.Plan

	graph *graph.Graph
}

// part is what a locator names. At most one of node, edge and entry is set.
type part struct {
	node    *graph.Node
	setting string
	edge    *graph.Edge
	entry   *workflow.Port
	index   int
	// side is that of the entry, or of the edge's faulty end.
	side graph.Side
}

// trialBudget bounds the nodes and edges that one diagnosis validates to try
// remedies out. Those past it are offered untried, and are checked when they are taken.
const trialBudget = 4000

// Diagnose finds every problem, and offers the remedies that would work.
func (d Doctor) Diagnose(w *workflow.Workflow) Diagnosis {
	diagnosis := d.examine(w)
	if d.OffersNothing {
		return diagnosis
	}
	budget := trialBudget
	for i := range diagnosis.Findings {
		f := &diagnosis.Findings[i]
		for _, remedy := range remediesFor(diagnosis.graph, f) {
			if params, complete := remedy.suggested(); complete && budget > 0 {
				budget -= len(w.Nodes) + len(w.Edges)
				if _, err := d.try(w, diagnosis, f, remedy, params); err != nil && len(remedy.Params) == 0 {
					continue
				} else if err != nil {
					remedy.Params[0].Default = "" // Another choice may do.
				}
			}
			f.Remedies = append(f.Remedies, remedy)
		}
	}
	return diagnosis
}

// OfForm returns the faults that reading a document found. They have no remedies.
func OfForm(faults workflow.Problems) (findings []Finding) {
	for i, p := range faults {
		target := p.Locator + "~" + strconv.Itoa(i+1)
		findings = append(findings, Finding{ID: p.Code + ":" + target, Problem: p, Target: target})
	}
	return findings
}

// examine finds the problems, without their remedies.
func (d Doctor) examine(w *workflow.Workflow) Diagnosis {
	compiled, problems := d.Check(w)
	g, more := graph.Bind(w, d.Catalog), &validate.Report{}
	if len(g.Nodes) <= validate.MaxNodes && len(g.Edges) <= validate.MaxEdges {
		findUnreachable(more, g, problems)
		findUnfillable(more, compiled)
		d.findMissingValues(more, g)
	}
	for _, p := range more.Problems {
		problems = append(problems, w.Locate(p))
	}
	plan.SortByLine(problems)

	findings, seen := make([]Finding, len(problems)), map[string]int{}
	for i, p := range problems {
		f := Finding{Problem: p, part: partAt(g, p)}
		if f.Target = f.part.target(p); f.part.node != nil {
			f.Node = f.part.node.ID
		}
		key := p.Code + ":" + f.Target
		if seen[key]++; seen[key] > 1 {
			f.Target += "~" + strconv.Itoa(seen[key])
		}
		f.ID = p.Code + ":" + f.Target
		findings[i] = f
	}
	return Diagnosis{findings, compiled, g}
}

func partAt(g *graph.Graph, p workflow.Problem) part {
	index, _ := strconv.Atoi(p.Locator[strings.LastIndexByte(p.Locator, '.')+1:])
	if strings.HasPrefix(p.Locator, "edge.") && index < len(g.Edges) {
		return part{edge: g.Edges[index], index: index, side: faultyEnd(g.Edges[index], p)}
	}
	for _, side := range []graph.Side{graph.Inputs, graph.Outputs} {
		if p.Locator == graph.InterfaceLocator(side, index) && index < len(g.Interface(side)) {
			return part{entry: &g.Interface(side)[index], index: index, side: side}
		}
	}
	rest, isNode := strings.CutPrefix(p.Locator, "node.")
	if !isNode {
		return part{}
	} else if n := g.Node(rest); n != nil {
		return part{node: n}
	}
	for id := rest; strings.Contains(id, ".config"); { // An id may hold dots, so the longest that fits is meant.
		if id = id[:strings.LastIndex(id, ".config")]; g.Node(id) != nil {
			return part{node: g.Node(id), setting: strings.TrimPrefix(rest[len(id+".config"):], ".")}
		}
	}
	if index < len(g.Nodes) && g.Nodes[index].Locator() == p.Locator { // It has no id.
		return part{node: g.Nodes[index]}
	}
	return part{}
}

func faultyEnd(e *graph.Edge, p workflow.Problem) graph.Side {
	switch {
	case strings.Contains(p.Code, "_SOURCE_"):
		return graph.Outputs
	case p.Code == validate.UnknownPort && strings.HasSuffix(p.Message, fmt.Sprintf("output %q.", e.Output)):
		return graph.Outputs
	}
	return graph.Inputs
}

func (at part) target(p workflow.Problem) string {
	switch {
	case at.edge != nil && p.Code == validate.UnknownPort: // Both ends may have it.
		return "edge." + edgeName(at.edge) + "." + at.side.Singular()
	case at.edge != nil:
		return "edge." + edgeName(at.edge)
	case at.entry != nil:
		return strings.TrimSuffix(p.Locator, strconv.Itoa(at.index)) + at.entry.Name
	}
	return p.Locator
}

func edgeName(e *graph.Edge) string {
	return cmp.Or(e.ID, e.Source+"."+e.Output+"->"+e.Target+"."+e.Input)
}

// Find returns the finding with this id, or else the first whose code and locator, or code and node, are joined in it.
func (d Diagnosis) Find(id string) *Finding {
	i := slices.IndexFunc(d.Findings, func(f Finding) bool { return f.ID == id })
	if i < 0 {
		i = slices.IndexFunc(d.Findings, func(f Finding) bool {
			return id == f.Code+":"+f.Locator || f.Node != "" && id == f.Code+":"+f.Node
		})
	}
	if i < 0 {
		return nil
	}
	return &d.Findings[i]
}

// Problems returns the findings as the validator would.
func (d Diagnosis) Problems() (problems workflow.Problems) {
	for _, f := range d.Findings {
		problems = append(problems, f.Problem)
	}
	return problems
}
