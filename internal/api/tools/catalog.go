package tools

import (
	"cmp"
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
)

// guide teaches a model the short format.
//
//go:embed guide.md
var guide string

const guideTool = "weir_get_guide"

func (s *Set) catalogTools() []*Tool {
	const route = "GET /node-types"
	return []*Tool{
		Declare(reading("get_guide", "Read the guide", "Explains the YAML in which a Weir workflow is written. Read it before you write one.", route),
			func(context.Context, struct{}) (string, error) { return guide, nil }),
		Declare(reading("list_node_types", "List node types", "Lists the node types that a workflow can use, by category, each with one line on what it does.", route),
			s.listNodeTypes),
		Declare(reading("get_node_types", "Describe node types", "Gives the settings, input ports and output ports of node types. Look up each type before you use it.", route),
			s.getNodeTypes),
	}
}

func (s *Set) listNodeTypes(ctx context.Context, in struct {
	Search string `json:"search,omitempty" doc:"Keeps the types whose id, name, category or description holds any of these words."`
},
) (*value.Object, error) {
	c, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	words, categories := strings.Fields(strings.ToLower(in.Search)), &value.Object{}
	for _, t := range c.Offered() {
		summary := t.Stored.Text("description")
		text := strings.ToLower(strings.Join([]string{t.ID, t.Label, t.Category, summary}, " "))
		if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
			continue
		}
		if !categories.Has(t.Category) {
			categories.Set(t.Category, &value.Object{})
		}
		categories.Object(t.Category).Set(t.ID, summary)
	}
	return categories, nil
}

func (s *Set) getNodeTypes(ctx context.Context, in struct {
	IDs []string `json:"ids" minItems:"1" maxItems:"20" doc:"The types' ids, such as http_request."`
},
) (*value.Object, error) {
	c, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	types := &value.Object{}
	for _, id := range in.IDs {
		t := c.Type(id)
		if t == nil || !t.Enabled || t.Processor == nil {
			return nil, service.Refuse(service.NotFound, "NODE_TYPE_NOT_FOUND", "%s",
				strings.TrimSpace("There is no node type "+value.JSON(id)+". "+suggest.Hint(id, c.IDs())))
		}
		types.Set(id, typeOf(service.ActorOf(ctx), t))
	}
	return types, nil
}

type nodeType struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Requires is a permission that the caller lacks.
	Requires     string        `json:"requires,omitzero"`
	Asks         bool          `json:"asks_for_confirmation,omitzero"`
	Tool         bool          `json:"usable_as_tool,omitzero"`
	AddsInputs   bool          `json:"takes_added_inputs,omitzero"`
	AddsOutputs  bool          `json:"takes_added_outputs,omitzero"`
	Settings     *value.Object `json:"settings,omitzero"`
	Inputs       *value.Object `json:"inputs"`
	Outputs      *value.Object `json:"outputs"`
	Capabilities any           `json:"capabilities"`
}

func typeOf(actor *service.Actor, t *catalog.Type) nodeType {
	described := nodeType{
		Name: t.Label, Description: t.Stored.Text("description"), Asks: t.Governance.Asks, Tool: t.Tool,
		Settings: &value.Object{}, Inputs: &value.Object{}, Outputs: &value.Object{}, Capabilities: t.Processor.Capabilities(),
		AddsInputs: t.Parameter("dynamicInputs") != nil, AddsOutputs: t.Parameter("dynamicOutputs") != nil,
	}
	for _, p := range t.Parameters {
		if p.Configurable && !strings.HasPrefix(p.Name, "dynamic") {
			described.Settings.Set(p.Name, field(p.Schema, p.Notes()...))
		}
	}
	for _, port := range t.Inputs {
		if described.Settings.Has(port.Name) {
			described.Inputs.Set(port.Name, "See the setting.")
		} else {
			described.Inputs.Set(port.Name, field(port.Schema))
		}
	}
	for _, port := range t.Outputs {
		described.Outputs.Set(port.Name, field(port.Schema))
	}
	if needed := t.Processor.Needs().Permission; needed != "" && !actor.May(service.Permission(needed)) {
		described.Requires, described.Settings = needed, nil
	}
	return described
}

// field describes a setting or a port in one line, which costs far fewer tokens than its schema.
func field(schema *value.Object, notes ...string) string {
	if members := cmp.Or(schema.Object("items").Object("properties"), schema.Object("properties")); members.Len() > 0 {
		fields := &value.Object{}
		for name := range members.All() {
			member := members.Object(name)
			if options := member.List("enum"); options != nil {
				fields.Set(name, field(member, "One of: "+value.JSON(options)+"."))
			} else {
				fields.Set(name, field(member))
			}
		}
		notes = append(notes, "Members: "+value.JSON(fields))
	}
	kind := cmp.Or(schema.Text("type"), schema.Text("x-data-type"), "any")
	return strings.Join(strings.Fields(strings.Join(append([]string{kind + ".", schema.Text("description")}, notes...), " ")), " ")
}
