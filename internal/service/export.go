package service

import (
	"context"
	"fmt"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Export writes a stored workflow as a file with no secret in it. The notes say what was taken out.
func (s *Service) Export(ctx context.Context, id string, side Side, format workflow.Format) (data []byte, notes []string, err error) {
	if _, err := Allow(ctx, ViewWorkflows); err != nil {
		return nil, nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, nil, err
	}
	w, err := s.workflow(ctx, id, side)
	if err != nil {
		return nil, nil, err
	}
	document, notes := s.forExport(current.catalog, w.Document)
	data, err = s.format(current.catalog, document, format)
	return data, notes, err
}

// forExport gives a copy without tokens, in which a secret that is written into a setting is named instead.
func (s *Service) forExport(c *catalog.Catalog, w *workflow.Workflow) (_ *workflow.Workflow, notes []string) {
	w = w.Clone()
	dropTokens(c, w)
	g, exposed := graph.Bind(w.Clone(), c), map[string]bool{}
	for _, problem := range validate.Check(g, s.engine.Expressions) {
		if problem.Code == "SECRET_IN_WORKFLOW" {
			exposed[problem.Locator] = true
		}
	}
	for _, n := range g.Nodes {
		if n.Kind == nil && n.Settings().Has(node.SettingToken) { // Nothing says that its type has no address.
			editToken(nodeOf(w, n.ID), func(settings *value.Object) { settings.Delete(node.SettingToken) })
		}
		for setting := range n.Settings().All() {
			if exposed[n.SettingLocator(setting)] {
				name := strings.ToUpper(notInID.ReplaceAllString(strings.ToLower(w.ID+"_"+n.ID+"_"+setting), "_"))
				editToken(nodeOf(w, n.ID), func(settings *value.Object) { settings.Set(setting, "${{ secrets."+name+" }}") })
				notes = append(notes, fmt.Sprintf("In %q, the setting %q of node %q holds a secret. The export names the secret %s instead: store it wherever this is imported.", w.ID, setting, n.ID, name))
			}
		}
	}
	return w, notes
}
