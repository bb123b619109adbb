package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// longestToolName is the shorter of the providers' limits.
const longestToolName = 64

var notInToolName = regexp.MustCompile(`[^a-zA-Z0-9]+`)

// offeredName is the node's title, label or id, in the letters that providers accept.
func offeredName(n *graph.Node) string {
	for _, text := range []string{n.Settings().Text("instanceTitle"), n.Label, n.ID} {
		if name := strings.Trim(notInToolName.ReplaceAllString(text, "_"), "_"); name != "" {
			return strings.ToLower(name[:min(len(name), longestToolName)])
		}
	}
	return "tool"
}

// offer describes the tool to a model, which sees only what it may fill (DATA-11).
func (t *Tool) offer(interfaceInputs []workflow.Port) {
	fed := func(port string) bool {
		return slices.ContainsFunc(t.In, func(e *graph.Edge) bool { return e.Kind == graph.Data && e.Input == port }) ||
			slices.ContainsFunc(interfaceInputs, func(p workflow.Port) bool { return p.NodeID == t.ID && p.Port == port })
	}
	properties, required := &value.Object{}, []any{}
	add := func(name string, schema *value.Object, needed bool) {
		if fed(name) || properties.Has(name) {
			return
		}
		properties.Set(name, schema)
		if t.Fillable = append(t.Fillable, name); needed {
			required = append(required, name)
		}
	}
	for i := range t.Params {
		if p := &t.Params[i]; p.Open && !p.Internal && !t.pins(p) {
			schema := portable(p.Schema)
			if !isBlank(p.Saved) && p.Template == nil {
				schema.Set("default", p.Saved)
			}
			add(p.Name, schema, p.Required && isBlank(p.Saved))
		}
	}
	for _, port := range t.Dynamic.Inputs {
		if t.Param(port.Name) == nil {
			add(port.Name, portable(value.ObjectOf("type", laneTypes[port.DataType], "title", port.Label, "description", port.Description)), port.Required)
		}
	}
	t.Offer = node.Tool{
		Name:        offeredName(t.Node.Node),
		Description: cmp.Or(t.Settings().Text("instanceDescription"), t.Kind.Stored.Text("description"), t.Kind.Label),
		Schema:      value.ObjectOf("type", "object", "properties", properties, "required", required),
	}
}

// pins reports whether the author has set a parameter, and has not also asked for its port.
func (t *Tool) pins(p *Param) bool {
	shown, _ := t.Exposure(graph.Inputs, p.Name)
	return p.Configurable && !isBlank(t.Settings().Get(p.Name)) && !shown
}

func isBlank(v any) bool {
	switch v := v.(type) {
	case []any:
		return len(v) == 0
	case *value.Object:
		return v.Len() == 0
	}
	return v == nil || v == ""
}

var portableKeywords = []string{
	"type", "description", "enum", "minimum", "maximum", "minLength", "maxLength", "pattern", "minItems", "maxItems",
}

// portable keeps the part of a schema that every provider accepts.
func portable(schema *value.Object) *value.Object {
	kept := &value.Object{}
	for _, keyword := range portableKeywords {
		if v := schema.Get(keyword); !isBlank(v) {
			kept.Set(keyword, v)
		}
	}
	if title := schema.Text("title"); title != "" && !kept.Has("description") {
		kept.Set("description", title)
	}
	if schema.Text("type") == "array" || slices.Contains(schema.List("type"), any("array")) { // OpenAI refuses one with no items.
		kept.Set("items", portable(schema.Object("items")))
	}
	if schema.Has("properties") {
		properties := &value.Object{}
		for name := range schema.Object("properties").All() {
			properties.Set(name, portable(schema.Object("properties").Object(name)))
		}
		kept.Set("properties", properties)
	}
	if required := schema.List("required"); len(required) > 0 {
		kept.Set("required", required)
	}
	return kept
}
