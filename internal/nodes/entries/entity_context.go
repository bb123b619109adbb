package entries

import (
	"cmp"
	"context"
	"strconv"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type entityContextIn struct {
	Type     string        `json:"entity_type" default:"node" doc:"The form's id, unless there is a bundle."`
	Bundle   string        `json:"bundle" doc:"The form's id."`
	ID       string        `json:"entity_id" title:"Entity ID" doc:"The entry's id."`
	Entity   *value.Object `json:"entity" node:"hidden" doc:"In place of those three, an entity that an earlier node gave."`
	Revision string        `json:"revision_id" node:"hidden" title:"Revision ID" doc:"If given, the revision that the entry must still have."`
	Default  bool          `json:"is_default_revision" node:"hidden" default:"true" doc:"Has no effect: an entry keeps only its newest values."`
}

type entityContextOut struct {
	Entity   *value.Object `json:"entity" doc:"The entry in FlowDrop's form, with its values under fields."`
	Entry    node.Entry    `json:"entry" doc:"The entry."`
	ID       string        `json:"entity_id" title:"Entity ID" doc:"Its id."`
	Type     string        `json:"entity_type" node:"hidden" doc:"As it was given."`
	Bundle   string        `json:"bundle" node:"hidden" doc:"The form's id."`
	Revision string        `json:"revision_id" node:"hidden" title:"Revision ID" doc:"Counts its changes, from 1."`
	Default  bool          `json:"is_default_revision" node:"hidden" doc:"Always true."`
	From     string        `json:"loaded_from" node:"hidden" doc:"Which input named it: entity_id or entity."`
}

func entityContext() *node.Processor {
	return node.New("flowdrop_node_processor:entity_context", loadEntity, node.ProvidesEntry, node.UsesState, node.ResolvesFlowTags,
		describeEntity("Entity Context", "mdi:table-row", "Loads an entry, with FlowDrop's settings."))
}

func loadEntity(ctx context.Context, in entityContextIn) (out entityContextOut, err error) {
	t, id, from := entityType{in.Type, in.Bundle}, in.ID, "entity_id"
	if id == "" {
		t.Bundle, id, from = cmp.Or(in.Bundle, in.Entity.Text("bundle")), in.Entity.Text("id"), "entity"
	}
	e, err := t.load(node.EntriesFrom(ctx), id)
	revision := strconv.FormatInt(e.Revision, 10)
	if err == nil && in.Revision != "" && in.Revision != revision {
		err = forms.NoEntry("The entry is at revision %s, and keeps no others.", revision)
	}
	return entityContextOut{t.describe(e, true), e, e.ID, t.Type, e.FormID, revision, true, from}, err
}
