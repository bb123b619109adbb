package plan

import (
	"cmp"
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/workflow"
)

// Load finishes reading a file's workflow, and compiles it. Its problems are
// located in the file, in the order of their lines. The plan is nil if any is an error.
func Load(w *workflow.Workflow, c *catalog.Catalog, expressions node.Expressions) (*workflow.Workflow, *Plan, workflow.Problems) {
	loaded, repairs := graph.Load(w, c)
	p, problems := Compile(loaded, c, expressions)
	problems = append(repairs, problems...)
	for i := range problems {
		problems[i] = w.Locate(problems[i])
	}
	SortByLine(problems)
	return loaded, p, problems
}

// SortByLine puts one file's problems in the order in which a reader meets them.
func SortByLine(problems workflow.Problems) {
	slices.SortStableFunc(problems, func(a, b workflow.Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
}

// Convert writes a workflow in a format, so that it behaves the same there.
func Convert(w *workflow.Workflow, c *catalog.Catalog, expressions node.Expressions, format workflow.Format) ([]byte, error) {
	loaded, _ := graph.Load(w, c)
	if format == workflow.Short && w.Format() != workflow.Short {
		_, problems := Compile(loaded, c, expressions)
		loaded = graph.ForShortFormat(loaded, c, slices.ContainsFunc(problems, func(p workflow.Problem) bool {
			return p.Code == validate.UnknownPort || p.Code == validate.UnknownSetting
		}))
	}
	return loaded.Transcribe(format)
}
