// Package script holds the node that runs JavaScript.
package script

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/nodes/expr"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{node.New("weir:script", runScript, node.ValidatesSettings(checkCode),
		node.NeedsPermission{Permission: node.RunScripts}, node.Description{
			Label:    "Script",
			Summary:  "Computes its outputs with JavaScript.",
			Category: "processing",
			Icon:     "mdi:language-javascript",
			Tool:     true,
		})}
}

type scriptIn struct {
	Code string `json:"code" node:"setting,required,verbatim" format:"code" doc:"The body of a function. It reads inputs.NAME, and returns an object with a member for each output."`
	expr.Inputs
	Outputs []node.Port `json:"dynamicOutputs" node:"setting,verbatim" title:"Outputs" default:"[]" doc:"The node's own output ports. With none, all that the code returns is in result."`
	Timeout float64     `json:"timeout" node:"setting" group:"advanced" default:"10" min:"0.01" max:"600" doc:"How many seconds it may run."`
}

type scriptOut struct {
	Result any           `json:"result" doc:"What the code returned, if the node has no outputs of its own."`
	Ports  *value.Object `node:"dynamic"`
}

func checkCode(settings *value.Object, _ node.Expressions) []node.Finding {
	if _, err := compile(settings.Text("code")); err != nil {
		return []node.Finding{{Setting: "code", Code: "SCRIPT_INVALID", Message: err.Error()}}
	}
	return nil
}

func runScript(ctx context.Context, in scriptIn) (scriptOut, error) {
	program, err := compile(in.Code)
	if err != nil {
		return scriptOut{}, node.Invalid("The script cannot be read: %v", err)
	}
	limited, cancel := context.WithTimeoutCause(ctx, time.Duration(in.Timeout*float64(time.Second)),
		&node.Error{Code: "script_timeout", Message: fmt.Sprintf("The script ran for longer than its timeout of %v s.", in.Timeout)})
	defer cancel()
	returned, err := evaluate(limited, program, in.Variables(nil))
	if err != nil || len(in.Outputs) == 0 {
		return scriptOut{Result: returned}, err
	}
	return spread(ctx, in.Outputs, returned)
}

func spread(ctx context.Context, ports []node.Port, returned any) (scriptOut, error) {
	names := make([]string, len(ports))
	for i, port := range ports {
		names[i] = port.Name
	}
	members, isObject := returned.(*value.Object)
	if !isObject {
		return scriptOut{}, failure("The script returned %s. It must return an object such as {%s}.", value.TypeOf(returned), strings.Join(names, ", "))
	}
	out := scriptOut{Result: members.Get("result"), Ports: &value.Object{}}
	for _, name := range names {
		if out.Ports.Set(name, members.Get(name)); !members.Has(name) {
			node.Warn(ctx, fmt.Sprintf("The script returned nothing for the output %q, so that is null.", name))
		}
	}
	for _, name := range members.Keys() {
		if !slices.Contains(names, name) && name != "result" {
			node.Warn(ctx, fmt.Sprintf("The script returned %.80q, which is none of its outputs.", name))
		}
	}
	return out, nil
}

func failure(format string, args ...any) error {
	return &node.Error{Code: "script_failed", Message: fmt.Sprintf(format, args...)}
}
