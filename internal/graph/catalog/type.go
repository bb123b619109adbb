package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Type is a node type joined to its processor. The catalogue, the validator and
// the run all read a node's settings and ports from here.
type Type struct {
	ID       string
	Label    string
	Category string
	Enabled  bool
	// Stored is the node type in the form of a Drupal export.
	Stored *value.Object
	// Processor is nil if this binary lacks it. All that follows is then empty.
	Processor *node.Processor

	Parameters []Parameter
	// Inputs and Outputs are the ports that every node of the type has.
	Inputs  Ports
	Outputs Ports
	// Withheld names the processor's outputs that this type never delivers.
	Withheld []string

	UnifiedInput  bool
	UnifiedOutput bool
	Tool          bool
	Governance    Governance

	// isDefault marks the type that a processor suggests, which nobody stored.
	isDefault bool
}

// Parameter is one argument of the processor, and the ways it can be given.
type Parameter struct {
	Name         string
	Schema       *value.Object
	Configurable bool
	Connectable  bool
	Required     bool
	// Default is the node type's, or else the processor's (CFG-3).
	Default any
}

// MustBeSet reports whether a node cannot be saved without the setting. An edge
// could still supply one that is connectable (SCH-6, R6.b).
func (p *Parameter) MustBeSet() bool { return p.Required && p.Configurable && !p.Connectable }

// Port is an input or an output.
type Port struct {
	Name   string
	Schema *value.Object
	// Exposed is the default, which a node's "ports" setting overrides.
	Exposed bool
	// Required marks an input for which no setting can stand in (SCH-6).
	Required bool
	Default  any
	// Reserved marks a port that the platform adds.
	Reserved bool
	// Order places the port in the editor, and means nothing to a run.
	Order int
}

// Ports is one side of a node.
type Ports []Port

// Find returns the port with this name, or nil.
func (ps Ports) Find(name string) *Port {
	for i := range ps {
		if ps[i].Name == name {
			return &ps[i]
		}
	}
	return nil
}

// Names lists the ports' names.
func (ps Ports) Names() []string {
	names := make([]string, len(ps))
	for i := range ps {
		names[i] = ps[i].Name
	}
	return names
}

// Parameter returns the parameter with this name, or nil.
func (t *Type) Parameter(name string) *Parameter {
	for i := range t.Parameters {
		if t.Parameters[i].Name == name {
			return &t.Parameters[i]
		}
	}
	return nil
}

func derive(stored *value.Object, p *node.Processor) *Type {
	t := &Type{
		ID:        stored.Text("id"),
		Label:     cmp.Or(stored.Text("label"), stored.Text("id")),
		Category:  stored.Text("category"),
		Enabled:   stored.Get("enabled") != false && stored.Get("status") != false,
		Stored:    stored,
		Processor: p,
	}
	if p == nil {
		return t
	}
	t.UnifiedInput = stored.Get("unified_input_exposed") == true
	t.UnifiedOutput = stored.Get("unified_output_exposed") == true
	t.Tool = stored.Get("tool_exposed") == true || p.Has(node.PassesTools)
	t.Governance = governanceOf(stored, p)
	for name, schema := range properties(p.Parameters()) {
		suggested := suggestedParameter(schema)
		// A type that fixes its URL must not gain a proxy for authors to set.
		if base := t.Parameter(schema.Text("x-extends")); base != nil && !base.Configurable && !base.Connectable {
			suggested = &value.Object{}
		}
		t.addParameter(name, schema, rowOf(stored.Object("parameters"), name, suggested))
	}
	for name, schema := range properties(p.Outputs()) {
		t.addOutput(name, schema, rowOf(stored.Object("outputs"), name, suggestedOutput(schema)))
	}
	t.addReservedPorts()
	return t
}

// rowOf keeps the processor's suggestion for what a node type does not name, so
// that an imported type still has the parameters that Weir adds.
func rowOf(rows *value.Object, name string, suggested *value.Object) *value.Object {
	if rows.Has(name) {
		return rows.Object(name)
	}
	return suggested
}

func (t *Type) addParameter(name string, schema, row *value.Object) {
	open := !IsInternal(name) && (!isConcealed(schema) || IsPortList(name)) // SCH-4
	p := Parameter{
		Name:         name,
		Schema:       schema,
		Configurable: open && row.Get("configurable") == true,
		Connectable:  open && row.Get("connectable") == true && !IsPortList(name) && !TakesInlineWorkflow(schema),
		Required:     row.Get("required") == true,
		Default:      row.Get("default"),
	}
	if p.Default == nil {
		p.Default = schema.Get("default")
	}
	if IsEmptyListAsObject(schema, p.Default) || p.Default == nil && IsPortList(name) {
		p.Default = []any{}
	}
	t.Parameters = append(t.Parameters, p)
	if p.Connectable {
		port := declaredPort(name, schema, row)
		port.Required, port.Default = p.Required && !p.Configurable, p.Default
		t.Inputs = append(t.Inputs, port)
	}
}

// TakesInlineWorkflow reports whether a parameter may hold a whole workflow.
func TakesInlineWorkflow(schema *value.Object) bool {
	return schema.Text("format") == node.WorkflowFormat && schema.Text("type") != "string"
}

func isConcealed(schema *value.Object) bool {
	return schema.Text("format") == "hidden" || schema.Get("hidden") == true
}

func (t *Type) addOutput(name string, schema, row *value.Object) {
	switch {
	case name == OutputBranches || name == OutputStateUpdate:
	case row.Get("exposed") == false:
		t.Withheld = append(t.Withheld, name)
	default:
		t.Outputs = append(t.Outputs, declaredPort(name, schema, row))
	}
}

func declaredPort(name string, schema, row *value.Object) Port {
	order, _ := value.Number(schema.Get("x-port-order"))
	return Port{Name: name, Schema: schema, Exposed: row.Get("exposed_by_default") != false, Default: schema.Get("default"), Order: int(order)}
}

// IsEmptyListAsObject reports whether v is {} where the schema wants a list,
// which is how Drupal exports an empty one.
func IsEmptyListAsObject(schema *value.Object, v any) bool {
	object, ok := v.(*value.Object)
	return ok && object.Len() == 0 && schema.Text("type") == "array"
}

// Notes says, in sentences, what a reader of the parameter's description still needs.
func (p *Parameter) Notes() []string {
	var notes []string
	if p.Required && p.Default == nil {
		notes = append(notes, "Required.")
	}
	if options := p.Schema.List("enum"); options != nil {
		names := make([]string, len(options))
		for i, option := range options {
			names[i] = value.Text(option)
		}
		notes = append(notes, "One of: "+strings.Join(names, ", ")+".")
	}
	if text := value.JSON(p.Default); !slices.Contains([]string{"null", `""`, "[]", "{}"}, text) {
		notes = append(notes, "Default: "+text+".")
	}
	if initial, ok := p.Schema.Lookup("x-initial"); ok {
		notes = append(notes, "In the short format: "+value.JSON(initial)+".")
	}
	return notes
}
