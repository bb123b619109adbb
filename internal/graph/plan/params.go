package plan

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/constraint"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Param is a parameter of one node.
type Param struct {
	*catalog.Parameter
	// Open is whether a value that arrives in a run is taken (CFG-4).
	Open     bool
	Internal bool
	// Saved is the node's setting, or else the default.
	Saved    any
	Template *tags.Template
	// savedIsValid spares each job the check of a constant.
	savedIsValid bool
}

func paramsOf(n *graph.Node) []Param {
	params := make([]Param, len(n.Kind.Parameters))
	for i := range params {
		declared := &n.Kind.Parameters[i]
		p := Param{Parameter: declared, Internal: catalog.IsInternal(declared.Name)}
		p.Open = p.Internal || p.Connectable && !n.Hides(graph.Inputs, p.Name)
		p.Saved, p.Template = n.Effective.Get(p.Name), n.Templates[p.Name]
		if forCheckOnly(n.Kind.Processor, p.Template) {
			p.Saved, p.Template = p.Default, nil
		}
		p.savedIsValid = p.Template == nil && constraint.Parameter(p.Schema, p.Saved) == nil
		params[i] = p
	}
	return params
}

// forCheckOnly reports whether a setting holds a credential of a request, which the run has no need to learn.
func forCheckOnly(p *node.Processor, template *tags.Template) bool {
	return p.Has(node.TakesRequests) && slices.ContainsFunc(template.Refs(), func(ref *tags.Ref) bool { return ref.Root == tags.Secrets })
}

// warnOfUnsetParams finds what would fail every run. FlowDrop saves such a node (R6.b), so it is no error.
func (b *builder) warnOfUnsetParams() {
	fed := map[[2]string]bool{}
	for _, e := range b.Graph.Edges {
		fed[[2]string{e.Target, e.Input}] = true
		if e.Kind == graph.Tool { // Its caller gives its arguments.
			fed[[2]string{e.Source, catalog.PortUnifiedInput}] = true
		}
	}
	for _, input := range b.Graph.Workflow.Inputs {
		fed[[2]string{input.NodeID, input.Port}] = true
	}
	for _, n := range b.Nodes {
		for _, p := range n.Params {
			if p.Required && !p.Internal && p.Saved == nil && !fed[[2]string{n.ID, p.Name}] && !fed[[2]string{n.ID, catalog.PortUnifiedInput}] {
				b.Warn("PARAMETER_UNSET", n.SettingLocator(p.Name), "Node %q needs a value for %q, and nothing gives it one.", n.ID, p.Name).
					Hint = "Set it, wire an edge to it, or make it an input of the workflow."
			}
		}
	}
}

// Scope is what a run knows, as parameters see it.
type Scope interface {
	// Supplied returns a value that the engine gives, whatever else arrived.
	Supplied(p *Param) (v any, ok bool)
	Lookup(ref *tags.Ref) (v any, found bool, err error)
	Warn(message string)
}

// Resolve gives each parameter what arrived, or else its setting, or else its
// default, and checks the result. It adds what arrived on dynamic ports.
func (n *Node) Resolve(inputs *value.Object, scope Scope) (*value.Object, error) {
	if n.UnifiedInput {
		inputs = spreadUnified(inputs, scope)
	}
	params := value.NewObject(len(n.Params) + len(n.Dynamic.Inputs))
	var missing []any
	var invalid error
	for i := range n.Params {
		p := &n.Params[i]
		v, checked, err := p.resolve(inputs, scope)
		switch {
		case err != nil:
			return nil, err
		case v == nil && p.Required:
			missing = append(missing, p.Name)
		case v == nil && p.Default != nil:
			p.warnOfLostDefault(scope)
		case !checked && invalid == nil:
			invalid = p.check(v)
		}
		params.Set(p.Name, v)
	}
	if missing != nil {
		return nil, missingParameters(missing)
	}
	for _, port := range n.Dynamic.Inputs {
		if v, arrived := inputs.Lookup(port.Name); arrived && !params.Has(port.Name) {
			params.Set(port.Name, v)
		}
	}
	return params, invalid
}

// warnOfLostDefault tells of a null that beats a node type's own number (CFG-7), since that may be a limit.
func (p *Param) warnOfLostDefault(scope Scope) {
	ofType, _ := value.Number(p.Default)
	if ofProcessor, _ := value.Number(p.Schema.Get("default")); ofType != 0 && ofType != ofProcessor {
		scope.Warn(fmt.Sprintf("The parameter %q is null, so its node type's default, %s, does not apply.", p.Name, value.JSON(p.Default)))
	}
}

// spreadUnified needs no filter: what no open parameter takes is dropped later (CFG-17).
func spreadUnified(inputs *value.Object, scope Scope) *value.Object {
	payload, arrived := inputs.Lookup(catalog.PortUnifiedInput)
	object, isObject := payload.(*value.Object)
	if !isObject {
		if arrived {
			scope.Warn(fmt.Sprintf("The port %q received %s and not an object, so it fills no other port.", catalog.PortUnifiedInput, value.TypeOf(payload)))
		}
		return inputs
	}
	spread := object.Clone()
	for name, v := range inputs.All() {
		if name != catalog.PortUnifiedInput {
			spread.Set(name, v)
		}
	}
	return spread
}

func (p *Param) resolve(inputs *value.Object, scope Scope) (v any, checked bool, err error) {
	if v, ok := scope.Supplied(p); ok {
		return v, true, nil
	}
	if v, arrived := inputs.Lookup(p.Name); arrived && p.Open {
		if catalog.IsEmptyListAsObject(p.Schema, v) { // FlowDrop cannot tell the two apart.
			v = []any{}
		}
		return v, false, nil
	}
	if p.Template == nil {
		return p.Saved, p.savedIsValid, nil
	}
	v, found, err := p.Template.Resolve(scope.Lookup)
	if err != nil || !found {
		return p.Default, false, err
	}
	return p.fit(v, scope), false, nil
}

// fit converts what tags gave to the type of their field, as typing it would.
func (p *Param) fit(v any, scope Scope) any {
	wanted := p.Schema.Text("type")
	if text, isText := v.(string); isText && wanted != "" && wanted != "string" {
		if parsed, err := value.ParseJSON([]byte(text)); err == nil {
			v = parsed
		}
	}
	n, isNumber := value.Number(v)
	switch {
	case wanted == "string" && v != nil:
		return value.Text(v)
	case wanted != "integer" && wanted != "number":
	case !isNumber:
		scope.Warn(fmt.Sprintf("The tag in %q gave no number, so the default, %s, is used.", p.Name, value.JSON(p.Default)))
		return p.Default
	case wanted == "integer" && value.TypeOf(v) == "number" && n == math.Trunc(n) && math.Abs(n) < 1<<53:
		return int64(n)
	}
	return v
}

func (p *Param) check(v any) error {
	violation := constraint.Parameter(p.Schema, v)
	if violation == nil {
		return nil
	}
	return &node.Error{
		Code:    "invalid_parameter",
		Message: fmt.Sprintf("The parameter %q %s.", p.Name, violation.Message),
		Details: value.ObjectOf("parameter", p.Name, "constraint", violation.Keyword),
	}
}

func missingParameters(names []any) error {
	quoted := strings.Trim(value.JSON(names), "[]")
	return &node.Error{
		Code:    "missing_parameter",
		Message: fmt.Sprintf("Nothing gave a value to the required parameter %s.", strings.ReplaceAll(quoted, `","`, `" or "`)),
		Details: value.ObjectOf("parameters", names),
	}
}

// Param returns the parameter with this name, or nil.
func (n *Node) Param(name string) *Param {
	if i := slices.IndexFunc(n.Params, func(p Param) bool { return p.Name == name }); i >= 0 {
		return &n.Params[i]
	}
	return nil
}

// Publish turns what a processor returned into what the rest of the run may
// see: hidden outputs go, and then the unified port is composed (EXPO-14).
func (n *Node) Publish(outputs *value.Object) {
	if !n.Has(node.IsTerminal) { // Its result is the run's, and is on no port (ERR-5).
		for _, name := range n.Stripped {
			outputs.Delete(name)
		}
	}
	if n.UnifiedOutput {
		unified := &value.Object{}
		for name, v := range outputs.All() {
			if name != catalog.PortTrigger && !strings.HasPrefix(name, "_") {
				unified.Set(name, v)
			}
		}
		outputs.Set(catalog.PortUnifiedOutput, unified)
	}
}
