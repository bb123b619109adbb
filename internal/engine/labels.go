package engine

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/value"
)

// Label is something to find a run by. Its JSON form is a stored format.
type Label struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// FirstLabels returns those of a run that has not begun, masked.
func FirstLabels(p *plan.Plan, launch *Launch, secrets []Secret) []Label {
	if len(p.Labels)+len(launch.Labels) == 0 {
		return nil
	}
	labels, _ := labelsOf(p, launch, make([]*value.Object, len(p.Nodes)), NewMask(secrets))
	return labels
}

func (r *Run) labels() (labels []Label, warnings []string) {
	return labelsOf(r.plan, r.Launch, r.Produced, r.mask.Load())
}

// labelsOf needs no record of its own, since labels follow from the run's state. Those of the launch win.
func labelsOf(p *plan.Plan, launch *Launch, produced []*value.Object, mask *Mask) (labels []Label, warnings []string) {
	add := func(name string, v any) {
		if slices.ContainsFunc(labels, func(l Label) bool { return l.Name == name }) {
			return
		}
		if text, fault := LabelText(v, mask); fault != "" {
			warnings = append(warnings, fmt.Sprintf("The label %q is left out, because it %s.", name, fault))
		} else if text != "" {
			labels = append(labels, Label{name, text})
		}
	}
	for _, given := range launch.Labels {
		add(given.Name, given.Value)
	}
	for _, label := range p.Labels {
		add(label.Name, resolveLabel(label, launch.Inputs, produced))
	}
	return labels, warnings
}

// resolveLabel returns nil until each tag finds something.
func resolveLabel(label plan.Label, inputs *value.Object, produced []*value.Object) any {
	if label.Template == nil {
		return label.Setting
	}
	whole := true
	v, _, err := label.Template.Resolve(func(ref *tags.Ref) (any, bool, error) {
		var from *value.Object
		if source := label.Tagged[ref]; source != nil {
			from = produced[source.Rank]
		} else if ref.Root == tags.Inputs {
			from = inputs
		}
		v, found := tags.Walk(orEmpty(from), ref.Path)
		whole = whole && v != nil
		return v, found, nil
	})
	if err != nil || !whole {
		return nil
	}
	return v
}

// LabelText returns a value as one masked line, or else says why it cannot be a label.
func LabelText(v any, mask *Mask) (text, fault string) {
	switch v.(type) {
	case nil:
		return "", ""
	case []any, *value.Object:
		return "", "is a list or an object"
	}
	const pastMasking = 64 << 10 // Each commit would search it all for secrets.
	if text = value.Text(v); len(text) < pastMasking {
		text = mask.Text(text)
	}
	if utf8.RuneCountInString(text) > graph.LongestLabel {
		return "", fmt.Sprintf("has more than %d characters", graph.LongestLabel)
	}
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "), ""
}
