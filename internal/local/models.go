package local

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/node"
)

// newModels refuses a provider that the program got wrong. One that the variables
// got wrong may be meant for another program, and matters only once it is used.
func newModels(options Options) (*llm.Client, error) {
	for i, p := range options.Models.Providers {
		if err := p.Check(); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(options.Models.Providers[:i], func(other llm.Provider) bool { return other.Name == p.Name }) {
			return nil, fmt.Errorf("two providers are named %q", p.Name)
		}
	}
	return llm.New(options.Models.Over(llm.FromEnvironment(os.Getenv)), options.Transport)
}

// Descendants leaves out those that are missing or invalid, which checkNamed reports.
func (w *workflows) Descendants(ctx context.Context, _ string, p *plan.Plan) (plans []*plan.Plan) {
	for queue := []*plan.Plan{p}; len(queue) > 0; queue = queue[1:] {
		var children []*node.Children
		for _, id := range graph.NamedWorkflows(queue[0].Graph.Workflow, w.runner.Catalog) {
			children = append(children, &node.Children{WorkflowID: id})
		}
		for _, inline := range queue[0].Graph.Inlines() {
			children = append(children, &node.Children{Inline: inline})
		}
		for _, child := range children {
			name, err := w.Define(ctx, "", child)
			if err == nil && !slices.Contains(plans, w.plan(name)) {
				plans, queue = append(plans, w.plan(name)), append(queue, w.plan(name))
			}
		}
	}
	return plans
}
