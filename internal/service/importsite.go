package service

import (
	"context"

	"github.com/weirflow/weir/internal/graph"
)

// importSite is the catalogue that an import last read. Each workflow that is
// published adds a node type to it, and to read it again for every file would
// take quadratic time. Only a file that uses another workflow could tell.
type importSite struct{ *site }

type keptSiteKey struct{}

// read returns a context in which the site is the one that the file was judged by.
func (kept *importSite) read(ctx context.Context, s *Service, file File) (_ context.Context, read *Checked, err error) {
	if kept.site != nil {
		read, err = s.read(kept.catalog, file.Name, file.Data)
	}
	if err == nil && (read == nil || read.Plan == nil || len(graph.NamedWorkflows(read.Document, kept.catalog)) > 0) {
		if kept.site, err = s.site(ctx); err == nil {
			read, err = s.read(kept.catalog, file.Name, file.Data)
		}
	}
	return context.WithValue(ctx, keptSiteKey{}, kept.site), read, err
}
