package edit

import (
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/value"
)

// copyOf keeps documents from sharing an operation's value, which [Op.Check] has found to be JSON.
func copyOf(v any) any {
	data, _ := value.Marshal(v)
	copied, _ := value.ParseJSON(data)
	return copied
}

func setSetting(_ *graph.Graph, n *graph.Node, op Op) error {
	settings := n.Settings().Clone()
	settings.Set(op.Setting, copyOf(op.Value))
	n.Config = settings
	return nil
}

func renameSetting(_ *graph.Graph, n *graph.Node, op Op) error {
	if !n.Settings().Has(op.Setting) || op.Name == op.Setting {
		return nil
	} else if other, taken := n.Settings().Lookup(op.Name); taken && !value.Equal(other, n.Settings().Get(op.Setting)) {
		return refuse("SETTING_EXISTS", "Node %q has both %q and %q, with different values. Remove one first.", n.ID, op.Setting, op.Name)
	}
	renamed := &value.Object{}
	for name, v := range n.Settings().All() {
		if name == op.Setting {
			name = op.Name
		}
		renamed.Set(name, v)
	}
	n.Config = renamed
	return nil
}

func removeSetting(_ *graph.Graph, n *graph.Node, op Op) error {
	if n.Settings().Has(op.Setting) {
		n.Settings().Delete(op.Setting)
	}
	return nil
}

func setRunSetting(g *graph.Graph, op Op) error {
	const key = "orchestrator_settings"
	metadata, settings := g.Workflow.Metadata.Clone(), g.Workflow.Metadata.Object(key).Clone()
	settings.Set(op.Setting, copyOf(op.Value))
	metadata.Set(key, settings)
	g.Workflow.Metadata = metadata
	return nil
}

// MapTexts returns a setting with each text in it changed, at any depth.
func MapTexts(v any, change func(string) string) any {
	switch v := v.(type) {
	case string:
		return change(v)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = MapTexts(item, change)
		}
		return list
	case *value.Object:
		object := value.NewObject(v.Len())
		for key, member := range v.All() {
			object.Set(key, MapTexts(member, change))
		}
		return object
	}
	return v
}
