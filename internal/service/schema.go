package service

import (
	"context"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/manifest"
)

// Schema returns the contract of a published workflow. An annotated one also has
// the titles and descriptions that its ports have today (MAN-6).
func (s *Service) Schema(ctx context.Context, id string, annotated bool) (snapshot manifest.Snapshot, err error) {
	if _, err := Allow(ctx, ViewSchemas); err != nil {
		return snapshot, err
	}
	w, err := s.workflow(ctx, id, Published)
	switch {
	case err != nil:
		return snapshot, err
	case w.Published == 0:
		return snapshot, noWorkflow(id)
	case !annotated:
		return manifest.Stored(w.Document), nil
	}
	current, err := s.site(ctx)
	if err != nil {
		return snapshot, err
	}
	return manifest.Annotated(graph.Bind(w.Document, current.catalog)), nil
}
