package workflow

import "github.com/weirflow/weir/value"

// drupalObject returns the workflow as Drupal exports a config entity.
func (w *Workflow) drupalObject() *value.Object {
	head := &value.Object{}
	for _, key := range []string{"uuid", "langcode", "status", "dependencies"} {
		if v, ok := w.Extra.Lookup(key); ok {
			head.Set(key, v)
		}
	}
	nameKey := "label"
	if w.Extra.Has(nameKey) {
		nameKey = "name" // The document came with both, and keeps both.
	}
	doc := filled(filled(head, w.graphObject(nameKey)), w.Extra)
	for _, s := range sides {
		doc.Set(s.drupalKey, nil) // A side with no ports is null (STORE-4).
		if ports := *s.ports(w); len(ports) > 0 {
			doc.Set(s.drupalKey, listOf(ports, drupalPort))
		}
	}
	return doc
}

func drupalPort(p Port) *value.Object {
	return filled(filled(object("name", p.Name, "node_id", p.NodeID, "port", p.Port), portNotes(p, "title")), p.Extra)
}
