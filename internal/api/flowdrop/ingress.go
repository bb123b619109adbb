package flowdrop

import (
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// clientMetadata is added to every workflow that is read, and never stored (STORE-4).
var clientMetadata = value.ObjectOf("format", "flowdrop", "schemaVersion", "1.0.0")

// editOf turns a body into a change of only those members that it has (STORE-4).
func editOf(body *value.Object) (service.Edit, error) {
	if body.Text("name") == "" {
		return nil, service.Refuse(service.Invalid, "NAME_REQUIRED", "A workflow needs a name, as text.")
	}
	ports, err := readInterface(body.Get("interface"))
	if err != nil {
		return nil, err
	}
	return func(current *workflow.Workflow) (*workflow.Workflow, error) {
		document := current.Object()
		for _, key := range []string{"name", "description", "nodes", "edges", "metadata"} {
			if v, given := body.Lookup(key); given {
				document.Set(key, v)
			}
		}
		if body.Has("interface") {
			document.Set("interface", ports)
		}
		next, err := workflow.FromObject(document)
		if err != nil {
			return nil, err
		}
		next.Metadata = without(next.Metadata, clientMetadata.Keys()...)
		for i := range next.Nodes {
			slim(&next.Nodes[i])
		}
		return next, nil
	}, nil
}

// slim drops the canvas's state, and whatever a read can put back (STORE-6).
func slim(n *workflow.Node) {
	data := without(n.Extra.Object("data"), "nodeId")
	n.Extra = without(n.Extra, "selected", "dragging", "deletable", "nodeId", "data")
	if n.Type != "" {
		n.Extra.Delete("type")
		data.Delete("metadata")
	}
	if data.Len() > 0 {
		n.Extra.Set("data", data)
	}
}

func without(o *value.Object, keys ...string) *value.Object {
	o = o.Clone()
	for _, key := range keys {
		o.Delete(key)
	}
	return o
}

func badInterface(format string, args ...any) error {
	return service.Refuse(service.Invalid, "INVALID_INTERFACE", format, args...)
}

// readInterface keeps what is stored of each bound entry. It judges only the
// shape, and leaves the names to the validator (MAN-20).
func readInterface(given any) (*value.Object, error) {
	sides, ok := asObject(given)
	if !ok {
		return nil, badInterface(`The "interface" must be an object.`)
	}
	kept := &value.Object{}
	for _, side := range []string{"inputs", "outputs"} {
		items, isList := sides.Get(side).([]any)
		if !isList && sides.Get(side) != nil {
			return nil, badInterface("The interface's %q must be a list.", side)
		}
		entries := []any{}
		for i, item := range items {
			entry, _ := item.(*value.Object)
			if entry.Text("id") == "" {
				return nil, badInterface(`Entry %d of the interface's %q needs an "id".`, i, side)
			}
			if port, err := readPort(entry, side == "inputs"); err != nil {
				return nil, err
			} else if port != nil {
				entries = append(entries, port)
			}
		}
		kept.Set(side, entries)
	}
	return kept, nil
}

// readPort gives nil for an entry with no binding, which is the client's draft.
func readPort(entry *value.Object, isInput bool) (*value.Object, error) {
	id := entry.Text("id")
	bindings, isList := entry.Get("bindings").([]any)
	switch {
	case !isList && entry.Get("bindings") != nil:
		return nil, badInterface(`The "bindings" of %.80q must be a list.`, id)
	case len(bindings) > 1:
		return nil, badInterface("%.80q has %d bindings, and may have only one.", id, len(bindings))
	case len(bindings) == 0:
		return nil, nil
	}
	binding, _ := bindings[0].(*value.Object)
	nodeID, hasNode := binding.Get("nodeId").(string)
	portID, hasPort := binding.Get("portId").(string)
	if !hasNode || !hasPort {
		return nil, badInterface(`The binding of %.80q needs a "nodeId" and a "portId".`, id)
	}
	port := value.ObjectOf("id", id, "bindings", []any{value.ObjectOf("nodeId", nodeID, "portId", portID)})
	for _, note := range []string{"name", "description", "examples", "required"} {
		if isInput && entry.Has(note) {
			port.Set(note, entry.Get(note))
		}
	}
	return port, nil
}
