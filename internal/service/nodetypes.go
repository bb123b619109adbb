package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/constraint"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// NodeType is stored configuration over a processor. Its JSON form is a stored format.
type NodeType struct {
	ID            string `json:"id"`
	Label         string `json:"label"`
	Description   string `json:"description" required:"false"`
	Category      string `json:"category" required:"false"`
	Icon          string `json:"icon" required:"false"`
	Color         string `json:"color,omitzero"`
	PluginVersion string `json:"plugin_version,omitzero"`
	Enabled       bool   `json:"enabled" doc:"Whether authors are offered it."`

	Parameters map[string]ParameterRow `json:"parameters" required:"false" doc:"One that is left out is as its processor suggests."`
	Outputs    map[string]OutputRow    `json:"outputs" required:"false" doc:"One that is left out is as its processor suggests."`
	Tags       []string                `json:"tags" required:"false"`
	Processor  string                  `json:"executor_plugin"`

	Visual        string          `json:"visual_type,omitzero"`
	Visuals       []string        `json:"supported_visual_types,omitempty"`
	UnifiedInput  bool            `json:"unified_input_exposed" required:"false"`
	UnifiedOutput bool            `json:"unified_output_exposed" required:"false"`
	Tool          bool            `json:"tool_exposed" required:"false"`
	Confirmation  *Confirmation   `json:"confirmation,omitzero" doc:"A save that leaves it out keeps it as it is. Changing it needs a permission of its own."`
	ReservedPorts map[string]bool `json:"reserved_port_exposure" required:"false"`
}

// ParameterRow says how one of the processor's parameters can be given.
type ParameterRow struct {
	Configurable bool  `json:"configurable"`
	Connectable  bool  `json:"connectable"`
	Shown        *bool `json:"exposed_by_default,omitzero" nullable:"false" doc:"Only a connectable parameter can be."`
	Required     bool  `json:"required" required:"false"`
	Default      any   `json:"default,omitzero"`
}

// OutputRow says whether one of the processor's outputs is a port.
type OutputRow struct {
	Exposed bool  `json:"exposed"`
	Shown   *bool `json:"exposed_by_default,omitzero" nullable:"false" doc:"Only an exposed output can be."`
}

// NodeTypes are the built-in ones, one for each published workflow, and the site's own.
var NodeTypes = &ItemKind[NodeType]{
	kind: kindNodeType, noun: "node type", code: "NODE_TYPE", filePrefix: "flowdrop_node_type.flowdrop_node_type.",
	View: ViewNodeTypes, Change: AdministerNodeTypes,
	builtIn: builtInTypes, show: showType, admit: admitType, fromExport: typeFromExport,
}

func builtInTypes(current *site) (map[string]*value.Object, error) {
	types := map[string]*value.Object{}
	for _, id := range current.shipped.IDs() {
		document := current.shipped.Type(id).Stored.Clone()
		if document.Object("confirmation").Len() == 0 {
			document.Delete("confirmation")
		}
		types[id] = document
	}
	return types, nil
}

// Processors lists, by id, what a node type can be made over.
func (s *Service) Processors(ctx context.Context) ([]*node.Processor, error) {
	if _, err := Allow(ctx, ViewNodeTypes, AdministerNodeTypes); err != nil {
		return nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	return current.catalog.Processors(), nil
}

// showType gives each of the processor's parameters and outputs a row, and each row its tick (EXPO-16).
func showType(current *site, t *NodeType) {
	p := current.catalog.Processor(t.Processor)
	if p == nil {
		return
	}
	var suggested NodeType
	if value.Decode(catalog.DefaultType(p), &suggested) == nil {
		for name, row := range suggested.Parameters { // As the catalogue has it, so that saving what is shown opens nothing.
			if base, named := t.Parameters[p.Parameters().Object("properties").Object(name).Text("x-extends")]; named && !base.Configurable && !base.Connectable {
				row.Configurable, row.Connectable = false, false
				suggested.Parameters[name] = row
			}
		}
		maps.Copy(suggested.Parameters, t.Parameters)
		maps.Copy(suggested.Outputs, t.Outputs)
		t.Parameters, t.Outputs = suggested.Parameters, suggested.Outputs
	}
	eachPort(t, p, func(_ string, exists bool, shown *bool, schema *value.Object) *bool {
		return new(exists && *cmp.Or(shown, suggestedShown(schema)))
	})
}

func suggestedShown(schema *value.Object) *bool {
	return new(schema.Get("x-exposed-by-default") != false)
}

// eachPort replaces each row's "exposed_by_default". The schema is nil where the processor lacks the name.
func eachPort(t *NodeType, p *node.Processor, to func(name string, exists bool, shown *bool, schema *value.Object) *bool) {
	for name, row := range t.Parameters {
		row.Shown = to(name, row.Connectable, row.Shown, p.Parameters().Object("properties").Object(name))
		t.Parameters[name] = row
	}
	for name, row := range t.Outputs {
		row.Shown = to(name, row.Exposed, row.Shown, p.Outputs().Object("properties").Object(name))
		t.Outputs[name] = row
	}
}

func invalidType(format string, args ...any) error {
	return Refuse(Unprocessable, "NODE_TYPE_INVALID", format, args...)
}

func admitType(ctx context.Context, s *Service, c *itemChange[NodeType]) error {
	if c.after == nil {
		return s.refuseIfUsed(ctx, c.site.catalog, c.id)
	}
	t, actor := c.after, ActorOf(ctx)
	p := c.site.catalog.Processor(t.Processor)
	switch {
	case t.Processor == "" || strings.TrimSpace(t.Label) == "" && !c.whole:
		return invalidType(`A node type needs a "label" and an "executor_plugin".`)
	case p != nil && p.Needs().Permission != "" && !actor.May(Permission(p.Needs().Permission)):
		return forbidden(Permission(p.Needs().Permission)) // Its defaults could say what its nodes do.
	}
	if err := governed(actor, c, p); err != nil {
		return err
	}
	switch {
	case p != nil:
		return checkRows(c, p)
	case c.whole:
		return nil // A file may come before the workflow that it wraps.
	case c.before == nil || c.before.Processor != t.Processor:
		return invalidType("There is no processor %q.", t.Processor)
	case len(c.before.Parameters) > 0: // SCH-33
		return Refuse(Conflict, "PROCESSOR_MISSING", "The processor %q is missing, so a save could lose the node type's parameters.", t.Processor)
	}
	return nil
}

// checkRows refuses an admin's slips. In a file they are warnings, since a site ran with them.
func checkRows(c *itemChange[NodeType], p *node.Processor) error {
	t, before := c.after, cmp.Or(c.before, &NodeType{})
	var faults []string
	fault := func(format string, args ...any) { faults = append(faults, invalidType(format, args...).Error()) }
	for name, row := range t.Parameters {
		schema := p.Parameters().Object("properties").Object(name)
		old, wasThere := before.Parameters[name]
		if schema == nil && (c.whole || !wasThere) {
			fault("The processor has no parameter %q.", name)
		} else if violation := constraint.Setting(schema, row.Default); violation != nil &&
			!catalog.IsEmptyListAsObject(schema, row.Default) && (c.whole || !value.Equal(row.Default, old.Default)) {
			fault("The default of %q %s.", name, violation.Message)
		}
	}
	for name := range t.Outputs {
		if _, wasThere := before.Outputs[name]; !p.Outputs().Object("properties").Has(name) && (c.whole || !wasThere) {
			fault("The processor has no output %q.", name)
		}
	}
	if !c.whole {
		eachPort(t, p, func(name string, exists bool, shown *bool, schema *value.Object) *bool {
			if exists {
				return cmp.Or(shown, suggestedShown(schema))
			} else if shown != nil && *shown {
				fault("%q is not a port, so it cannot be exposed by default.", name)
			}
			return nil
		})
	}
	if slices.Sort(faults); !c.whole && faults != nil {
		return invalidType("%s", strings.Join(faults, " "))
	}
	for _, f := range faults {
		c.warn("%s", f)
	}
	return nil
}

// refuseIfUsed keeps a deletion from breaking the launches of a published workflow.
func (s *Service) refuseIfUsed(ctx context.Context, c *catalog.Catalog, typeID string) error {
	for filter := (store.WorkflowFilter{Limit: 200}); ; filter.Offset += filter.Limit {
		rows, _, err := s.store.Workflows(ctx, filter)
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range slices.DeleteFunc(rows, func(row *store.Workflow) bool { return row.Published == 0 }) {
			w, err := s.document(ctx, row, Published)
			if err != nil {
				return err
			}
			used := false
			if eachNode(w, c, func(_ *graph.Graph, n *graph.Node) { used = used || n.Type == typeID }); used {
				return Refuse(Conflict, "NODE_TYPE_IN_USE", "The workflow %q uses the node type %q.", row.ID, typeID)
			}
		}
	}
}

func typeFromExport(document *value.Object, warn func(string, ...any)) {
	foldLegacyConfirmation(document, warn)
	emptyAs(document, []any{}, "tags", "supported_visual_types")
	emptyAs(document, &value.Object{}, "parameters", "outputs", "reserved_port_exposure")
	emptyAs(document.Object("confirmation"), []any{}, "author_controls", "dynamic_controls")
	for _, row := range document.Object("outputs").All() {
		if row, ok := row.(*value.Object); ok && !row.Has("exposed") {
			row.Set("exposed", true)
		}
	}
	foldStatus(document)
}
