package graph

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/lang/tags"
)

// The bounds on a run's labels. A workflow and a launch may each give MaxLabels.
const (
	MaxLabels    = 10
	LongestLabel = 200
)

// LabelNameRule says in words what [IsLabelName] accepts.
const LabelNameRule = "A label's name has up to 40 letters, digits, dots, dashes and underscores."

// IsLabelName reports whether a text may name a label.
func IsLabelName(name string) bool {
	const longest = 40
	return name != "" && utf8.RuneCountInString(name) <= longest && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("_.-", r)
	})
}

// Label is one that the workflow gives its runs.
type Label struct {
	Name    string
	Setting any
	// Template is nil for a setting with no tags.
	Template *tags.Template
}

// LabelSettings returns the workflow's "labels" as written.
func (g *Graph) LabelSettings() any {
	return g.Workflow.Metadata.Object("orchestrator_settings").Get("labels")
}

// Labels lists those of the workflow.
func (g *Graph) Labels() (labels []Label) {
	for name, setting := range g.Workflow.Metadata.Object("orchestrator_settings").Object("labels").All() {
		labels = append(labels, Label{name, setting, tags.Parse(setting, tags.Options{FlowTags: true})})
	}
	return labels
}

// Named returns the nodes that a flow tag in a label could mean.
func (g *Graph) Named(ref *tags.Ref) []*Node { return namedAmong(slices.Clone(g.Nodes), ref) }

func (g *Graph) exposeLabelled() {
	for _, label := range g.Labels() {
		for _, ref := range label.Template.Refs() {
			if named := g.Named(ref); ref.Root == tags.Node && len(ref.Path) > 0 && len(named) == 1 && named[0].Kind != nil && named[0].Hides(Outputs, ref.Path[0]) {
				named[0].Expose(Outputs, ref.Path[0])
			}
		}
	}
}
