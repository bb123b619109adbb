package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph/lanes"
	"github.com/weirflow/weir/value"
)

// configSchema describes the settings, declared and reserved, for the editor's form.
func (t *Type) configSchema() *value.Object {
	fields, required := &value.Object{}, []any{}
	for _, p := range t.Parameters {
		if p.Configurable {
			fields.Set(p.Name, t.field(&p))
		}
		if p.MustBeSet() {
			required = append(required, p.Name)
		}
	}
	for name, schema := range t.ReservedSettings().All() {
		fields.Set(name, schema)
	}
	return value.ObjectOf("type", "object", "properties", fields, "required", required)
}

// field is a parameter's schema, with the node type's word in place of the
// processor's suggestions (EXPO-7). The editor fills a new node from "default".
func (t *Type) field(p *Parameter) *value.Object {
	schema := p.Schema.Clone()
	if p.Default != nil {
		schema.Set("default", p.Default)
	}
	schema.Delete("x-exposed-by-default")
	if port := t.Inputs.Find(p.Name); p.Connectable && !port.Exposed {
		schema.Set("x-exposed-by-default", false)
	}
	if IsPortList(p.Name) {
		return withLanePicker(schema, "items", "properties", "dataType")
	}
	return schema
}

// withLanePicker returns schema with the choice of lanes at path, if it has that path.
func withLanePicker(schema *value.Object, path ...string) *value.Object {
	schema = schema.Clone()
	if len(path) == 0 {
		schema.Set("enum", lanes.Pickable())
	} else if inner := schema.Object(path[0]); inner != nil {
		schema.Set(path[0], withLanePicker(inner, path[1:]...))
	}
	return schema
}

// configDefaults follows CFG-18, SCH-5 and SCH-20.
func (t *Type) configDefaults() *value.Object {
	defaults := &value.Object{}
	for _, p := range t.Parameters {
		if p.Configurable && p.Default != nil {
			defaults.Set(p.Name, p.Default)
		}
	}
	if len(t.visuals()) > 1 {
		defaults.Set(SettingVisual, t.visual())
	}
	return defaults
}

// groups are the sections of a form, in order, by the "x-group" that names them.
var groups = []struct{ id, label string }{
	{"advanced", "Advanced"}, {"general", "General"}, {"execution", "Execution"}, {"ports", "Ports"},
}

// uiSchema lays a form out: the fields of no known group, and then each group.
// It is nil if there is nothing to group (SCH-23, SCH-31).
func uiSchema(form, settings *value.Object) *value.Object {
	fields := form.Object("properties")
	order := func(name string) float64 {
		n, _ := value.Number(fields.Object(name).Get("x-config-order"))
		return n
	}
	loose := slices.SortedStableFunc(slices.Values(fields.Keys()), func(a, b string) int { return cmp.Compare(order(a), order(b)) })
	var sections []any
	for _, group := range groups {
		var members []string
		loose = slices.DeleteFunc(loose, func(name string) bool {
			isMember := fields.Object(name).Text("x-group") == group.id
			if isMember {
				members = append(members, name)
			}
			return isMember
		})
		if members != nil {
			isUsed := slices.ContainsFunc(members, func(name string) bool { return settings.Get(name) != nil })
			sections = append(sections, value.ObjectOf(
				"type", "Group", "label", group.label, "collapsible", true, "defaultOpen", isUsed, "elements", controls(members)))
		}
	}
	if sections == nil {
		return nil
	}
	return value.ObjectOf("type", "VerticalLayout", "elements", append(controls(loose), sections...))
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func controls(names []string) []any {
	elements := make([]any, len(names))
	for i, name := range names {
		elements[i] = value.ObjectOf("type", "Control", "scope", "#/properties/"+pointerEscapes.Replace(name))
	}
	return elements
}
