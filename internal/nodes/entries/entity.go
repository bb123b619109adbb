package entries

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// entityType is how FlowDrop's nodes name a form.
type entityType struct {
	Type   string `json:"entity_type" node:"required,setting" default:"node" doc:"The form's id, unless there is a bundle."`
	Bundle string `json:"bundle" default:"" doc:"The form's id."`
}

func (t entityType) formID() string { return cmp.Or(t.Bundle, t.Type) }

// load keeps an id from reaching another form's entries.
func (t entityType) load(entries node.Entries, id string) (node.Entry, error) {
	entry, err := entries.Load(id)
	if err == nil && entry.FormID != t.formID() {
		return entry, forms.NoEntry("The form %q has no entry %q.", t.formID(), id)
	}
	return entry, err
}

func describeEntity(label, icon, summary string) node.Description {
	return node.Description{Label: label, Summary: summary, Category: "data", Icon: icon, Tool: true, UnifiedPorts: true}
}

// entityFields are Drupal's names for what every entry has.
var entityFields = map[string]reader{
	"id": ownFields["id"], "nid": ownFields["id"], "uuid": ownFields["id"],
	"created": func(e node.Entry) any { return e.CreatedAt.Unix() },
	"changed": func(e node.Entry) any { return e.ChangedAt.Unix() },
}

func labelOf(e node.Entry) string {
	return cmp.Or(e.Values.Text("title"), e.Values.Text("label"), e.Values.Text("name"), e.ID)
}

func (t entityType) describe(e node.Entry, withFields bool) *value.Object {
	entity := value.ObjectOf("id", e.ID, "uuid", e.ID, "entity_type", t.Type, "bundle", e.FormID, "label", labelOf(e),
		"created", e.CreatedAt.Unix(), "changed", e.ChangedAt.Unix())
	if withFields {
		entity.Set("fields", e.Values)
	}
	return entity
}

type entitySaveIn struct {
	entityType
	ID          string        `json:"entity_id" default:"" title:"Entity ID" doc:"The entry to change. Without it, one is created."`
	Values      *value.Object `json:"values" default:"{}" doc:"The values, by field."`
	Allowed     []string      `json:"allowed_fields" node:"setting" default:"[]" doc:"Unless empty, the only fields that may be written."`
	NewRevision bool          `json:"new_revision" default:"false" doc:"Has no effect: an entry keeps only its newest values."`
	LogMessage  string        `json:"revision_log_message" default:"" doc:"Has no effect, for the same reason."`
}

type entitySaveOut struct {
	ID       string     `json:"entity_id" title:"Entity ID" doc:"The entry's id."`
	Entry    node.Entry `json:"entry" doc:"The entry."`
	Type     string     `json:"entity_type" node:"hidden" doc:"As it was given."`
	Bundle   string     `json:"bundle" node:"hidden" doc:"The form's id."`
	UUID     string     `json:"uuid" node:"hidden" title:"UUID" doc:"The entry's id again."`
	Label    string     `json:"label" node:"hidden" doc:"Its title, label or name."`
	IsNew    bool       `json:"is_new" node:"hidden" doc:"Whether it was created."`
	Created  int64      `json:"created" node:"hidden" doc:"When it was created, in Unix seconds."`
	Changed  int64      `json:"changed" node:"hidden" doc:"When it last changed."`
	Revision string     `json:"revision_id" node:"hidden" title:"Revision ID" doc:"Counts its changes, from 1."`
	Skipped  []string   `json:"skipped_fields" node:"hidden" doc:"The fields that allowed_fields kept out."`
}

func entitySave() *node.Processor {
	d := describeEntity("Entity Save", "mdi:content-save-edit-outline", "Creates or changes an entry, with FlowDrop's settings.")
	d.Confirmation = "skip"
	return writer[entitySaveIn, entitySaveOut](saveEntity).declare("flowdrop_node_processor:entity_save", node.ProvidesEntry, d)
}

func saveEntity(ctx context.Context, entries node.Entries, in entitySaveIn) (out entitySaveOut, err error) {
	values := in.Values.Clone()
	for _, name := range in.Values.Keys() {
		if len(in.Allowed) > 0 && !slices.Contains(in.Allowed, name) {
			values.Delete(name)
			out.Skipped = append(out.Skipped, name)
			node.Warn(ctx, fmt.Sprintf("The field %.80q was not written, since it is not among the allowed_fields.", name))
		}
	}
	if in.NewRevision || in.LogMessage != "" {
		node.Warn(ctx, "An entry keeps no earlier revisions, and no log message.")
	}
	var e node.Entry
	if out.IsNew = in.ID == ""; out.IsNew {
		e, err = entries.Create("save", in.formID(), values)
	} else if _, err = node.Step(ctx, "select", func() (node.Entry, error) { return in.load(entries, in.ID) }); err == nil {
		e, err = entries.Update("save", in.ID, values)
	}
	out.Entry, out.ID, out.UUID, out.Type, out.Bundle, out.Label = e, e.ID, e.ID, in.Type, e.FormID, labelOf(e)
	out.Created, out.Changed, out.Revision = e.CreatedAt.Unix(), e.ChangedAt.Unix(), strconv.FormatInt(e.Revision, 10)
	return out, err
}
