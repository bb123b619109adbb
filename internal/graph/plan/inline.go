package plan

import (
	"errors"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// checkInline reports an inline workflow's problems at the setting that holds it.
func (b *builder) checkInline(expressions node.Expressions) {
	for _, n := range b.Graph.Nodes {
		for setting, held := range n.Workflows {
			switch held := held.(type) {
			case string:
			case *value.Object:
				for _, p := range b.problemsOf(held, expressions) {
					b.Add(p.Severity, p.Code, n.SettingLocator(setting), "In the inline workflow of node %q: %s", n.ID, p.Message).Hint = p.Hint
				}
			default:
				b.Refuse("R6_CONFIG_INVALID", n.SettingLocator(setting), "The setting %q of node %q holds no workflow.", setting, n.ID).
					Hint = "Give a workflow's id, or write the workflow itself there."
			}
		}
	}
}

func (b *builder) problemsOf(inline *value.Object, expressions node.Expressions) workflow.Problems {
	w, err := graph.ParseInline(inline)
	faults, _ := errors.AsType[workflow.Problems](err)
	if w == nil {
		return faults
	}
	loaded, repairs := graph.Load(w, b.Graph.Catalog)
	_, problems := Compile(loaded, b.Graph.Catalog, expressions)
	return append(append(faults, repairs...), problems...)
}
