package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/lanes"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Node is a node with its type looked up.
type Node struct {
	*workflow.Node
	Index int
	// Kind is nil unless both the node's type and its processor are known.
	Kind *catalog.Type
	// Effective is each parameter's setting, or else its default.
	Effective *value.Object
	// Dynamic holds the ports and branches that the settings add.
	Dynamic node.Ports
	// Templates holds the settings that have references in them, by name.
	Templates map[string]*tags.Template
	// In and Out leave out the edges that lack an end.
	In, Out []*Edge
	// Panic is what [Node.Ask] has recovered.
	Panic any
}

// Ask calls the processor about the node's settings. That is a node author's
// code, whose panic must refuse one workflow and not end a server.
func (n *Node) Ask(call func(*node.Processor)) {
	defer func() {
		if cause := recover(); cause != nil {
			n.Panic = cause
		}
	}()
	call(n.Kind.Processor)
}

// Side is a node's inputs or its outputs, named as in the "ports" setting.
type Side string

// The two sides.
const (
	Inputs  Side = "inputs"
	Outputs Side = "outputs"
)

// Singular is "input" or "output".
func (s Side) Singular() string { return strings.TrimSuffix(string(s), "s") }

func bindNode(stored *workflow.Node, index int, c *catalog.Catalog) *Node {
	n := &Node{Node: stored, Index: index}
	t := c.Type(stored.Type)
	if t == nil || t.Processor == nil {
		return n
	}
	n.Kind, n.Effective, n.Templates = t, value.NewObject(len(t.Parameters)), map[string]*tags.Template{}
	for _, p := range t.Parameters {
		setting, saved := n.Settings().Lookup(p.Name)
		if !saved || !p.Configurable {
			setting = p.Default
		}
		n.Effective.Set(p.Name, setting)
		if catalog.TakesInlineWorkflow(p.Schema) { // Its tags and secrets are for its own nodes.
			continue
		}
		if template := tags.Parse(setting, n.tagOptions(&p, saved)); template != nil {
			n.Templates[p.Name] = template
		}
	}
	n.Ask(func(p *node.Processor) { n.Dynamic = p.Ports(n.Effective) })
	return n
}

// tagOptions lets a type's default hold a secret, and only a node's own
// setting hold a flow tag.
func (n *Node) tagOptions(p *catalog.Parameter, saved bool) tags.Options {
	options := tags.Options{FlowTags: saved && p.Configurable && n.TakesFlowTags(p)}
	if place := p.Schema.Text("x-flow-tags"); place == string(tags.Item) {
		options.Items = true
	} else {
		options.Place = tags.Place(place)
	}
	return options
}

// TakesFlowTags reports whether flow tags in a parameter's setting are resolved.
func (n *Node) TakesFlowTags(p *catalog.Parameter) bool {
	return n.Has(node.ResolvesFlowTags) && p.Schema.Get("x-flow-tags") != false && !catalog.IsPortList(p.Name) && !catalog.TakesInlineWorkflow(p.Schema)
}

// Has reports whether the node's processor is known and has a capability.
func (n *Node) Has(c node.Capability) bool { return n.Kind != nil && n.Kind.Processor.Has(c) }

// Runs reports whether the node can become a job. A note and a toolbox cannot,
// nor can a node whose every edge offers it as a tool (CMP-6, EDGE-7).
func (n *Node) Runs() bool {
	toolOnly := len(n.Out) > 0 && !slices.ContainsFunc(n.Out, func(e *Edge) bool { return e.Kind != Tool })
	return n.Kind != nil && !n.Has(node.IsNote) && !n.Has(node.PassesTools) && !toolOnly
}

// Declared returns the ports that the node has through its type.
func (n *Node) Declared(side Side) catalog.Ports {
	switch {
	case n.Kind == nil:
		return nil
	case side == Inputs:
		return n.Kind.Inputs
	}
	return n.Kind.Outputs
}

// DynamicPorts returns the ports that the node's settings add to one side.
func (n *Node) DynamicPorts(side Side) []node.Port {
	if side == Inputs {
		return n.Dynamic.Inputs
	}
	return n.Dynamic.Outputs
}

// ValuePorts returns the ports that the workflow's interface may bind: all but
// the branches and the platform's control ports. A dynamic port has no type.
func (n *Node) ValuePorts(side Side) catalog.Ports {
	ports := slices.DeleteFunc(slices.Clone(n.Declared(side)), func(p catalog.Port) bool {
		return p.Reserved && !lanes.CarriesValue(p.Schema.Text("x-data-type"))
	})
	for _, p := range n.DynamicPorts(side) {
		schema := value.ObjectOf("title", cmp.Or(p.Label, p.Name), "x-data-type", p.DataType)
		if p.Description != "" {
			schema.Set("description", p.Description)
		}
		if ports.Find(p.Name) == nil {
			ports = append(ports, catalog.Port{Name: p.Name, Schema: schema, Exposed: true})
		}
	}
	return ports
}

// PortNames lists every port of one side: declared, dynamic and branches.
func (n *Node) PortNames(side Side) []string {
	names := n.Declared(side).Names()
	for _, p := range n.DynamicPorts(side) {
		names = append(names, p.Name)
	}
	if side == Outputs {
		names = append(names, n.Dynamic.Branches...)
	}
	return names
}

// HasPort reports whether the node has a port, hidden or not.
func (n *Node) HasPort(side Side, name string) bool {
	return slices.Contains(n.PortNames(side), name) || side == Outputs && n.IsBranch(name)
}

// IsBranch reports whether an output is one of the node's configured branches.
func (n *Node) IsBranch(output string) bool {
	return slices.ContainsFunc(n.Dynamic.Branches, func(branch string) bool { return SameBranch(branch, output) })
}

// SameBranch compares branch names, which ignore case and outer spaces (BR-1).
func SameBranch(a, b string) bool {
	return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b))
}

// Hides reports whether the node has a declared port that is not exposed. A
// dynamic port is never hidden (DYN-6).
func (n *Node) Hides(side Side, name string) bool {
	port := n.Declared(side).Find(name)
	if port == nil {
		return false
	}
	if exposed, says := n.Exposure(side, name); says {
		return !exposed
	}
	return !port.Exposed
}

// Exposure returns what the node's own "ports" setting says of a port.
func (n *Node) Exposure(side Side, name string) (exposed, says bool) {
	for _, item := range n.Settings().Object(catalog.SettingPorts).List(string(side)) {
		entry, _ := item.(*value.Object)
		if exposed, says := entry.Get("exposed").(bool); says && entry.Text("id") == name {
			return exposed, true
		}
	}
	return false, false
}

// Locator names the node in a problem. One with no id goes by its position.
func (n *Node) Locator() string {
	if n.ID == "" {
		return "node." + strconv.Itoa(n.Index)
	}
	return "node." + n.ID
}

// SettingLocator names one of the node's settings in a problem.
func (n *Node) SettingLocator(name string) string { return n.Locator() + ".config." + name }
