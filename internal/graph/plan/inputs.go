package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph/constraint"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// InputError is a refusal of the inputs that a caller gave.
type InputError struct {
	// Stage is the first check that failed: "undeclared", "missing" or "value".
	Stage   string
	Names   []string
	Message string
}

func (e *InputError) Error() string { return e.Message }

// CheckInputs holds a caller to the workflow's declared inputs (MAN-15).
func (p *Plan) CheckInputs(given *value.Object) error {
	declared := p.Graph.Workflow.Inputs
	var names, reasons []string
	refuse := func(name, reason string) { names, reasons = append(names, name), append(reasons, reason) }
	for name := range given.All() {
		if !slices.ContainsFunc(declared, func(input workflow.Port) bool { return input.Name == name }) {
			refuse(name, fmt.Sprintf("%q is not an input of workflow %q", name, p.Graph.Workflow.ID))
		}
	}
	if names != nil {
		return p.inputError("undeclared", names, reasons)
	}
	published := p.Graph.Workflow.Extra.Object("parameter_schema").List("required")
	for _, input := range declared {
		if (input.Required || slices.Contains(published, any(input.Name))) && !given.Has(input.Name) {
			refuse(input.Name, fmt.Sprintf("the input %q is required", input.Name))
		}
	}
	if names != nil {
		return p.inputError("missing", names, reasons)
	}
	for _, input := range declared {
		if v, ok := given.Lookup(input.Name); ok {
			if violation := constraint.Input(p.inputSchema(input), v); violation != nil {
				refuse(input.Name, fmt.Sprintf("the input %q %s", input.Name, violation.Message))
			}
		}
	}
	if names != nil {
		return p.inputError("value", names, reasons)
	}
	return nil
}

func (p *Plan) inputError(stage string, names, reasons []string) error {
	var known []string
	for _, input := range p.Graph.Workflow.Inputs {
		known = append(known, input.Name)
	}
	advice := "This workflow accepts no inputs."
	if known != nil {
		advice = "Known inputs: " + strings.Join(known, ", ") + "."
	}
	message := strings.Join(reasons, "; ") + ". " + advice
	return &InputError{stage, names, strings.ToUpper(message[:1]) + message[1:]}
}

// inputSchema is nil for an input on a dynamic port, whose type is only a hint (DYN-2).
func (p *Plan) inputSchema(input workflow.Port) *value.Object {
	if n := p.Graph.Node(input.NodeID); n != nil && n.Kind != nil {
		if port := n.Kind.Inputs.Find(input.Port); port != nil {
			return port.Schema
		}
	}
	return nil
}

// InputType returns the JSON type that an input declares, or "" if it has none.
func (p *Plan) InputType(name string) string {
	for _, input := range p.Graph.Workflow.Inputs {
		if input.Name != name {
			continue
		}
		if schema := p.inputSchema(input); schema != nil {
			return schemaType(schema)
		}
		if n := p.Graph.Node(input.NodeID); n != nil {
			for _, port := range n.Dynamic.Inputs {
				if port.Name == input.Port {
					return laneTypes[port.DataType]
				}
			}
		}
	}
	return ""
}

func schemaType(schema *value.Object) string {
	return cmp.Or(schema.Text("type"), laneTypes[schema.Text("x-data-type")])
}

// SchemaKind is [Plan.InputKind] for a caller that has only the input's stored schema.
func SchemaKind(schema *value.Object) string {
	if IsFileSchema(schema) {
		return FileType
	}
	return schemaType(schema)
}

// FileType is the kind of an input that takes a file.
const FileType = "file"

// IsFileSchema reports whether a schema is that of a [node.File]. The lane "file" alone
// is only a hint, and released workflows read text on it.
func IsFileSchema(schema *value.Object) bool {
	return schema.Object("properties").Has("file_id") && schema.Object("properties").Has("media_type")
}

// InputKind is [Plan.InputType], or [FileType].
func (p *Plan) InputKind(name string) string {
	if slices.ContainsFunc(p.Graph.Workflow.Inputs, func(input workflow.Port) bool { return input.Name == name && IsFileSchema(p.inputSchema(input)) }) {
		return FileType
	}
	return p.InputType(name)
}

var laneTypes = map[string]string{
	"string": "string", "number": "number", "boolean": "boolean", "array": "array", "messages": "array", "json": "object",
}

// Seeds routes a caller's inputs to their nodes, by the nodes' ranks (MAN-11).
func (p *Plan) Seeds(given *value.Object) map[int]*value.Object {
	seeds := map[int]*value.Object{}
	for _, input := range p.Graph.Workflow.Inputs {
		v, ok := given.Lookup(input.Name)
		seed := func(n *Node) {
			if seeds[n.Rank] == nil {
				seeds[n.Rank] = &value.Object{}
			}
			seeds[n.Rank].Set(input.Port, v)
		}
		if n := p.Node(input.NodeID); ok && n != nil {
			seed(n)
		}
		for _, tool := range p.Tools {
			if ok && tool.ID == input.NodeID {
				seed(tool.Node)
			}
		}
	}
	return seeds
}
