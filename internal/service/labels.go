package service

import (
	"maps"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph"
)

// givenLabels checks those of a launch, and orders them by name.
func givenLabels(given map[string]string) (labels []engine.Label, err error) {
	const code = "INVALID_LABELS"
	if len(given) == 0 {
		return nil, nil
	} else if len(given) > graph.MaxLabels {
		return nil, Refuse(Invalid, code, "A launch has at most %d labels.", graph.MaxLabels)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		switch text, fault := engine.LabelText(given[name], nil); {
		case !graph.IsLabelName(name):
			return nil, Refuse(Invalid, code, "%.60q cannot name a label. %s", name, graph.LabelNameRule)
		case fault != "":
			return nil, Refuse(Invalid, code, "The label %q %s.", name, fault)
		case text == "":
			return nil, Refuse(Invalid, code, "The label %q is empty.", name)
		}
		labels = append(labels, engine.Label{Name: name, Value: given[name]})
	}
	return labels, nil
}
