package doctor

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/constraint"
	"github.com/weirflow/weir/internal/graph/edit"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/value"
)

func nodeRemedies(g *graph.Graph, code string, n *graph.Node) []Remedy {
	remove := destructive("remove_node", "Remove the node", edit.Op{Op: edit.RemoveNode, Node: n.ID})
	newID := func(n *graph.Node) edit.Op {
		return edit.Op{Op: edit.SetNodeID, Index: &n.Index, Name: freeName(cmp.Or(n.ID, n.Type, "node"), g.NodeIDs())}
	}
	switch code {
	case "R5_NODE_MISSING_ID":
		return []Remedy{safe("give_id", "Give the node an id", newID(n))}
	case "R2_NODE_DUPLICATE_ID":
		twin := slices.IndexFunc(g.Nodes, func(other *graph.Node) bool { return other.ID == n.ID && other != n })
		return []Remedy{plain("give_id", "Give the later node an id of its own", newID(g.Nodes[twin]))}
	case "R9_NODE_TYPE_UNKNOWN", "R1_PLUGIN_MISSING", "NODE_WITHOUT_TYPE":
		var types []string
		for _, t := range g.Catalog.Offered() {
			types = append(types, t.ID)
		}
		slices.Sort(types)
		return []Remedy{instead(replaceType, "Change the type to", "type", n.Type, types, func(choice string) edit.Op {
			return edit.Op{Op: edit.ReplaceNodeType, Node: n.ID, Type: choice}
		}), remove}
	case codeUnreachable, codeUnconnected:
		return []Remedy{remove}
	case plan.CodeUnattended:
		return []Remedy{destructive("waive_confirmation", "Run it without asking",
			edit.Op{Op: edit.SetSetting, Node: n.ID, Setting: catalog.SettingConfirmation, Value: catalog.Waive})}
	}
	return nil
}

var bareReference = regexp.MustCompile(`\$?(\{\{\s*(?:secrets|vars)\.)`)

func settingRemedies(code string, n *graph.Node, name string) []Remedy {
	set := func(v any) edit.Op { return edit.Op{Op: edit.SetSetting, Node: n.ID, Setting: name, Value: v} }
	remove := destructive("remove_setting", "Remove the setting", edit.Op{Op: edit.RemoveSetting, Node: n.ID, Setting: name})
	if n.Kind == nil {
		return nil
	}
	current := n.Settings().Get(name)
	switch code {
	case validate.UnknownSetting:
		return []Remedy{instead("rename_setting", "Rename it to", "setting", name, unsetSettings(n), func(choice string) edit.Op {
			return edit.Op{Op: edit.RenameSetting, Node: n.ID, Setting: name, Name: choice}
		}), remove}
	case "R6_CONFIG_REQUIRED", "PARAMETER_UNSET":
		return []Remedy{valueRemedy(n, name, set)}
	case "R6_CONFIG_INVALID":
		if current == nil {
			return []Remedy{valueRemedy(n, name, set)}
		}
		return []Remedy{valueRemedy(n, name, set), remove}
	case "CONFIRMATION_NOT_ALLOWED":
		return []Remedy{remove}
	case "REPAIRED":
		return []Remedy{safe("write_list", "Write it as an empty list", set([]any{}))}
	case "R6_SECRET_SYNTAX": // Not safe: the text would start to carry a secret.
		return []Remedy{plain("add_dollar", "Add the dollar sign", set(edit.MapTexts(current, func(text string) string {
			return bareReference.ReplaceAllString(text, "$$$1")
		})))}
	case "TAG_HIDDEN_OUTPUT":
		return []Remedy{exposeTagged(n, name)}
	}
	return nil
}

func unsetSettings(n *graph.Node) (names []string) {
	for _, p := range n.Kind.Parameters {
		if p.Configurable {
			names = append(names, p.Name)
		}
	}
	return slices.DeleteFunc(append(names, n.Kind.ReservedSettings().Keys()...), n.Settings().Has)
}

// valueRemedy asks for a setting that fits on a line. The inspector edits the others.
func valueRemedy(n *graph.Node, name string, set func(any) edit.Op) Remedy {
	schema, current := n.Kind.ReservedSettings().Object(name), n.Settings().Get(name)
	if p := n.Kind.Parameter(name); p != nil && p.Configurable {
		schema = p.Schema
	}
	kind := schema.Text("type")
	if !slices.Contains([]string{"string", "integer", "number", "boolean"}, kind) {
		return Remedy{}
	}
	read := func(text string) any {
		if v, err := value.ParseJSON([]byte(text)); err == nil && kind != "string" {
			return v
		}
		return text
	}
	op := func(choice string) edit.Op { return set(read(choice)) }
	if text, isText := current.(string); isText && read(text) != nil && kind != "string" && constraint.Setting(schema, read(text)) == nil {
		return safe("unquote", "Write it without quotes", op(text))
	}
	var options []string
	for _, option := range schema.List("enum") {
		options = append(options, value.Text(option))
	}
	if options != nil {
		return instead("set_value", "Set it to", "value", value.Text(current), options, op)
	}
	p := Param{Name: "value"}
	if _, isWhole := current.(int64); isWhole && kind == "string" {
		p.Default = value.Text(current)
	}
	return asking("set_value", "Set it to", p, op)
}

func exposeTagged(n *graph.Node, setting string) Remedy {
	var ops []edit.Op
	for _, ref := range n.Templates[setting].Refs() {
		if named := n.Named(ref); ref.Root == tags.Node && len(named) == 1 && len(ref.Path) > 0 && named[0].Hides(graph.Outputs, ref.Path[0]) {
			ops = append(ops, edit.Op{Op: edit.ExposePort, Node: named[0].ID, Side: graph.Outputs, Port: ref.Path[0]})
		}
	}
	return plain("expose_port", "Expose the port", ops...)
}
