// Package expr is what the nodes that evaluate expressions share.
package expr

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Escaping is the setting of every node that can run Twig.
type Escaping struct {
	Autoescape bool `json:"autoescape" node:"hidden" default:"true" initial:"false" doc:"Escape HTML in the values that Twig prints."`
}

// Eval compiles source, unless that is already done, and computes it over data.
func (e Escaping) Eval(ctx context.Context, engine, source string, data any) (any, error) {
	compiled, err := Compile(ctx, engine, source)
	switch {
	case err != nil:
		return nil, err
	case e.Autoescape:
		return compiled.Eval(ctx, data)
	}
	return compiled.EvalRaw(ctx, data)
}

// Compile compiles source with the job's engines.
func Compile(ctx context.Context, engine, source string) (node.Expression, error) {
	return node.JobFrom(ctx).Expressions.Compile(engine, source)
}

// Failed is the error of a node whose expression failed (LANG-29). The format
// says which expression.
func Failed(cause error, format string, args ...any) error {
	return &node.Error{Code: "expression_failed", Message: fmt.Sprintf("Expression error in %s: %v", fmt.Sprintf(format, args...), cause)}
}

// Inputs are the ports that an author adds to a node, to read as variables.
type Inputs struct {
	Ports   []node.Port   `json:"dynamicInputs" node:"setting,verbatim" title:"Inputs" default:"[]" doc:"The node's own input ports. Each is a variable, and is null until something feeds it."`
	Arrived *value.Object `node:"dynamic"`
}

// Variables lays the inputs over others. One that nothing fed is null (DYN-4),
// unless the others have its name.
func (in Inputs) Variables(others *value.Object) *value.Object {
	if others.Len() == 0 && in.Arrived.Len() == len(in.Ports) {
		return in.Arrived
	}
	variables := others.Clone()
	for _, port := range in.Ports {
		if v, arrived := in.Arrived.Lookup(port.Name); port.Name != "" && (arrived || !variables.Has(port.Name)) {
			variables.Set(port.Name, v)
		}
	}
	return variables
}
