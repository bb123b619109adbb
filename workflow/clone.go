package workflow

import (
	"slices"

	"github.com/weirflow/weir/value"
)

// Clone returns a copy in which anything may be changed, at any depth, without
// changing w. It locates problems as w does.
func (w *Workflow) Clone() *Workflow {
	c := *w
	c.Metadata, c.Extra = cloneObject(w.Metadata), cloneObject(w.Extra)
	c.Nodes, c.Edges = slices.Clone(w.Nodes), slices.Clone(w.Edges)
	for i, n := range c.Nodes {
		c.Nodes[i].Config, c.Nodes[i].Extra = cloneValue(n.Config), cloneObject(n.Extra)
	}
	for i, e := range c.Edges {
		c.Edges[i].Extra = cloneObject(e.Extra)
	}
	c.Inputs, c.Outputs = clonePorts(w.Inputs), clonePorts(w.Outputs)
	return &c
}

func clonePorts(ports []Port) []Port {
	ports = slices.Clone(ports)
	for i, p := range ports {
		ports[i].Examples, ports[i].Extra = cloneList(p.Examples), cloneObject(p.Extra)
	}
	return ports
}

func cloneValue(v any) any {
	switch v := v.(type) {
	case []any:
		return cloneList(v)
	case *value.Object:
		return cloneObject(v)
	}
	return v
}

func cloneList(list []any) []any {
	list = slices.Clone(list)
	for i, item := range list {
		list[i] = cloneValue(item)
	}
	return list
}

func cloneObject(o *value.Object) *value.Object {
	if o == nil {
		return nil
	}
	c := value.NewObject(o.Len())
	for key, v := range o.All() {
		c.Set(key, cloneValue(v))
	}
	return c
}
