package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/clients/mcp"
	"github.com/weirflow/weir/internal/nodes/foreign"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// replySchemas are those of the outputs that every node of the family has.
var replySchemas = node.New("", func(context.Context, struct{}) (reply, error) { return reply{}, nil }).Outputs().Object("properties")

// typed makes a node type whose ports are a tool's arguments, and the members of its result.
func (r *Registered) typed(typeID string, tool mcp.Tool) *node.Processor {
	parameters, arguments := portsOf(tool.InputSchema, "arg_", []string{"mcp_url", "mcp_headers", "mcp_env"})
	for port, name := range arguments.All() {
		schema, required := parameters.Object(port), slices.Contains(tool.InputSchema.List("required"), name)
		for flag, on := range value.ObjectOf("configurable", true, "connectable", true, "required", required).All() {
			schema.Set(flag, on)
		}
	}
	outputs, members := portsOf(tool.OutputSchema, "result_", replySchemas.Keys())
	for name := range replySchemas.All() {
		schema := replySchemas.Object(name).Clone()
		if members.Len() > 0 { // They would say the same again.
			schema.Set("x-exposed-by-default", false)
		}
		outputs.Set(name, schema)
	}

	outputsOf := func(got *reply) *value.Object {
		produced := &value.Object{}
		data, _ := got.Data.(*value.Object)
		for port, name := range members.All() {
			produced.Set(port, data.Get(value.Text(name)))
		}
		for name, v := range value.ObjectOf("text", got.Text, "data", got.Data, "content", got.Content, "artifacts", got.Artifacts).All() {
			produced.Set(name, v)
		}
		return produced
	}
	pretend := func(ctx context.Context, _ *value.Object) (*value.Object, error) {
		return outputsOf(uncalled(ctx, tool.Name)), nil
	}
	run := func(ctx context.Context, params *value.Object) (*value.Object, error) {
		given := &value.Object{}
		for port, name := range arguments.All() {
			if v := params.Get(port); v != nil {
				given.Set(value.Text(name), v)
			}
		}
		got, err := r.linkOf(params).call(ctx, tool.Name, given)
		if err != nil {
			return nil, err
		}
		return outputsOf(got), nil
	}
	contracts := []node.Contract{node.Waits, node.ResolvesFlowTags, node.Description{
		TypeID:   typeID,
		Label:    r.Label + ": " + titleOf(tool),
		Summary:  cmp.Or(tool.Description, "Calls the tool "+tool.Name+"."),
		Category: Category,
		Icon:     "mdi:connection",
		Visuals:  []string{"default", "tool"},
		Tool:     true,
	}}
	if r.Asks(tool) {
		contracts = append(contracts, node.HasSideEffects, node.StandInUntyped(pretend).OnRequest())
		if r.TrustHints && tool.Annotations.Idempotent {
			contracts = append(contracts, node.Idempotent)
		}
	}
	return node.NewUntyped(processorPrefix+r.ID+":"+typeID, r.withReferences(parameters), foreign.ObjectSchema(outputs), run, contracts...)
}

// Asks reports whether a tool's own node waits for confirmation.
func (r *Registered) Asks(tool mcp.Tool) bool { return !r.TrustHints || !tool.Annotations.ReadOnly }

// portsOf returns the schemas of an object's members, and each member's own name, by port.
func portsOf(schema *value.Object, escape string, taken []string) (ports, names *value.Object) {
	ports, names = &value.Object{}, &value.Object{}
	properties := schema.Object("properties")
	for name := range properties.All() {
		port := foreign.Port(name, escape, func(port string) bool {
			return slices.Contains(taken, port) || ports.Has(port) || port != name && properties.Has(port)
		})
		ports.Set(port, formSchema(schema, properties.Object(name), deepestSchema))
		names.Set(port, name)
	}
	return ports, names
}

const deepestSchema = 4

// formSchema keeps what a form can show, and leaves the rest for the server to
// check. A default is only described: a node type's own could name a secret.
func formSchema(root, given *value.Object, depth int) *value.Object {
	schema, kept := simplest(root, given), &value.Object{}
	kinds := append(slices.Clone(schema.List("type")), schema.Get("type"))
	if kinds = slices.DeleteFunc(kinds, func(kind any) bool { return !foreign.IsValueType(kind) }); len(kinds) == 1 {
		kept.Set("type", kinds[0])
	}
	if title := cmp.Or(given.Text("title"), schema.Text("title")); title != "" {
		kept.Set("title", title)
	}
	description := cmp.Or(given.Text("description"), schema.Text("description"))
	if preset := given.Get("default"); preset != nil {
		description = strings.TrimSpace(description + " The server's default is " + value.JSON(preset) + ".")
	}
	if description != "" {
		kept.Set("description", description)
	}
	if options := schema.List("enum"); len(options) > 0 {
		kept.Set("enum", options)
	}
	for _, bound := range []string{"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"} {
		if _, isNumber := value.Number(schema.Get(bound)); isNumber {
			kept.Set(bound, schema.Get(bound))
		}
	}
	if items := schema.Object("items"); items != nil && depth > 1 {
		kept.Set("items", formSchema(root, items, depth-1))
	}
	if members := schema.Object("properties"); members != nil && depth > 1 {
		properties := &value.Object{}
		for name := range members.All() {
			properties.Set(name, formSchema(root, members.Object(name), depth-1))
		}
		kept.Set("properties", properties)
	}
	return kept
}

// simplest sees through the two ways in which generators wrap a type: "it or null", and a reference to it.
func simplest(root, schema *value.Object) *value.Object {
	options := slices.DeleteFunc(slices.Clone(schema.List("anyOf")), func(option any) bool {
		object, _ := option.(*value.Object)
		return object.Text("type") == "null"
	})
	if len(options) == 1 {
		schema, _ = options[0].(*value.Object)
	}
	if path := strings.Split(schema.Text("$ref"), "/"); len(path) == 3 && path[0] == "#" {
		return root.Object(path[1]).Object(path[2])
	}
	return schema
}
