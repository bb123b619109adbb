package data

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/internal/nodes/expr"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type mapperIn struct {
	expr.Inputs
	Outputs []node.Port `json:"dynamicOutputs" node:"setting,verbatim" engine:"$engine" title:"Outputs" default:"[]" doc:"The node's own output ports. Each one's value is an expression over the inputs. An empty one gives null, and one that is not text is a constant."`
	Engine  string      `json:"engine" node:"hidden" default:"expression_language" enum:"expression_language,twig,jsonpath,property_path" doc:"The language of the expressions."`
	expr.Escaping
}

type mapperOut struct {
	Values *value.Object `node:"dynamic"`
}

func dataMapper() *node.Processor {
	return node.New("flowdrop_node_processor:data_mapper", mapData,
		node.ResolvesFlowTags, node.ValidatesSettings(checkOutputs), node.Description{
			Label:    "Data Mapper",
			Summary:  "Computes each of its outputs from an expression over its inputs.",
			Category: "processing",
			Icon:     "mdi:function-variant",
			Tool:     true,
		})
}

func mapData(ctx context.Context, in mapperIn) (mapperOut, error) {
	variables, outputs := in.Variables(nil), value.NewObject(len(in.Outputs))
	for _, port := range in.Outputs {
		if port.Name == "" {
			continue
		}
		v, err := in.compute(ctx, port.Value, variables)
		if err != nil {
			return mapperOut{}, expr.Failed(err, "dynamic output '%s'", port.Name)
		}
		outputs.Set(port.Name, v)
	}
	return mapperOut{outputs}, nil
}

func (in *mapperIn) compute(ctx context.Context, written any, variables *value.Object) (any, error) {
	source, isText := written.(string)
	switch {
	case !isText:
		return written, nil
	case source == "": // A path engine would give all the inputs (LANG-3).
		return nil, nil
	}
	return in.Eval(ctx, in.Engine, source, variables)
}

func checkOutputs(settings *value.Object, expressions node.Expressions) []node.Finding {
	c := expr.Checker{Expressions: expressions, Engine: settings.Text("engine"), Setting: "dynamicOutputs", Variables: expr.InputNames(settings)}
	for _, port := range node.ListedPorts(settings).Outputs {
		source, _ := port.Value.(string)
		c.Check(fmt.Sprintf("the output %q", port.Name), source)
	}
	return c.Findings
}
