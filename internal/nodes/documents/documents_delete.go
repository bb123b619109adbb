package documents

import (
	"context"

	"github.com/weirflow/weir/node"
)

type deleteIn struct {
	ID any `json:"id" node:"required" title:"ID" doc:"The document's id."`
	inCollection
}

type deleteOut struct {
	Deleted bool `json:"deleted" doc:"False if there was no such document."`
}

func remove() *node.Processor {
	return node.New("weir:documents_delete", deleteDocument, node.Waits, node.UsesState, node.ResolvesFlowTags, node.StandIn(pretendDelete).OnRequest(),
		describe("Delete Document", "mdi:text-box-remove-outline", "Removes a stored document, with all its passages."))
}

func deleteDocument(ctx context.Context, in deleteIn) (deleteOut, error) {
	collection, err := in.name()
	if err != nil {
		return deleteOut{}, err
	}
	id, err := nameOf("id", in.ID)
	if err != nil {
		return deleteOut{}, err
	}
	removed, err := node.JobFrom(ctx).Documents.Put(ctx, collection, []node.Document{{Source: node.Source{ID: id}}})
	return deleteOut{removed > 0}, err
}

func pretendDelete(ctx context.Context, in deleteIn) (deleteOut, error) {
	if _, err := in.name(); err != nil {
		return deleteOut{}, err
	}
	id, err := nameOf("id", in.ID)
	node.TestNote(ctx, `The document "%s" was not deleted.`, id)
	return deleteOut{}, err
}
