package v1

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const longestPreview = 2000

// Preview asks what a setting's text would come to.
type Preview struct {
	Text       string `json:"text"`
	Engine     string `json:"engine,omitzero" enum:"twig,expression_language,property_path,jsonpath" doc:"Without it, the text's flow tags are filled in."`
	Autoescape bool   `json:"autoescape,omitzero"`
	Place      string `json:"place,omitzero" enum:"url,header,json,item" doc:"The setting's x-flow-tags, which decides how a tag's value is encoded."`
	Data       any    `json:"data,omitzero" doc:"What an expression reads. For tags: inputs, run, item, and under node each node's outputs, by the name that the tag uses."`
}

// Previewed is the start of a result, or else why there is none.
type Previewed struct {
	Text  string `json:"text" doc:"Text as it is, and any other value as JSON. At most 2,000 characters."`
	Type  string `json:"type,omitzero" doc:"The result's JSON type."`
	Cut   bool   `json:"cut,omitzero" doc:"Whether there is more."`
	Error string `json:"error,omitzero"`
}

// AddedPorts are those that a node's settings give it.
type AddedPorts struct {
	NodeID   string      `json:"node_id"`
	Inputs   []AddedPort `json:"inputs"`
	Outputs  []AddedPort `json:"outputs"`
	Branches []string    `json:"branches"`
}

// AddedPort is named as in FlowDrop's lists of ports.
type AddedPort struct {
	Name     string `json:"name"`
	Label    string `json:"label"`
	DataType string `json:"dataType"`
}

func (d *doors) editor() {
	add(d, door{route: "POST /preview", id: "preview", summary: "Work out an expression, a template or flow tags on given values", need: service.Need{service.EditWorkflows}}, d.preview)
}

func (d *doors) preview(ctx context.Context, in *struct{ Body Preview }) (*Previewed, error) {
	result, err := d.Preview(ctx, service.Preview(in.Body))
	if err != nil {
		return nil, err
	} else if result.Fault != nil {
		return &Previewed{Error: result.Fault.Error()}, nil
	}
	whole, isText := result.Value.(string)
	if !isText {
		whole = value.JSON(result.Value)
	}
	start := fmt.Sprintf("%.*s", longestPreview, whole)
	return &Previewed{Text: start, Type: value.TypeOf(result.Value), Cut: start != whole}, nil
}

func (d *doors) addedPorts(ctx context.Context, document *workflow.Workflow) (all []AddedPorts, err error) {
	c, err := d.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	describe := func(p node.Port) AddedPort { return AddedPort{p.Name, p.Label, p.DataType} }
	for _, n := range graph.Bind(document, c).Nodes {
		if added := n.Dynamic; len(added.Inputs)+len(added.Outputs)+len(added.Branches) > 0 {
			all = append(all, AddedPorts{n.ID, api.Project(added.Inputs, describe), api.Project(added.Outputs, describe), added.Branches})
		}
	}
	return all, nil
}
