package service

import (
	"context"
	"fmt"
	"slices"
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
	w, err := s.workflow(ctx, id, side)
	if err != nil {
		return nil, nil, err
	}
	return s.ExportDocument(ctx, w.Document, format)
}

// ExportDocument is [Service.Export] for a document that an editor holds.
func (s *Service) ExportDocument(ctx context.Context, document *workflow.Workflow, format workflow.Format) (data []byte, notes []string, err error) {
	c, err := s.Catalog(ctx)
	if err != nil {
		return nil, nil, err
	}
	document, notes = s.forExport(c, document)
	data, err = s.format(c, document, format)
	return data, notes, err
}

// writtenSecret is the value of a setting that should have named a secret.
type writtenSecret struct{ setting, text string }

// forExport gives a copy without tokens, in which a secret that is written into a setting is named instead.
func (s *Service) forExport(c *catalog.Catalog, w *workflow.Workflow) (_ *workflow.Workflow, notes []string) {
	w = w.Clone()
	dropTokens(c, w)
	names, problems := map[writtenSecret]string{}, map[*graph.Graph]workflow.Problems{}
	eachNode(w.Clone(), c, func(g *graph.Graph, n *graph.Node) {
		if _, checked := problems[g]; !checked {
			problems[g] = slices.DeleteFunc(validate.Check(g, s.engine.Expressions), func(p workflow.Problem) bool { return p.Code != "SECRET_IN_WORKFLOW" })
		}
		for setting, v := range n.Settings().All() {
			isSecret := slices.ContainsFunc(problems[g], func(p workflow.Problem) bool { return p.Locator == n.SettingLocator(setting) })
			if !isSecret || names[writtenSecret{setting, value.Text(v)}] != "" {
				continue
			}
			name := strings.ToUpper(notInID.ReplaceAllString(strings.ToLower(w.ID+"_"+n.ID+"_"+setting), "_"))
			names[writtenSecret{setting, value.Text(v)}] = name
			notes = append(notes, fmt.Sprintf("In %q, the setting %q of node %q holds a secret. The export names the secret %s instead: store it wherever this is imported.", w.ID, setting, n.ID, name))
		}
	})
	for i := range w.Nodes {
		n := &w.Nodes[i]
		if t := c.Type(n.Type); (t == nil || t.Processor == nil) && n.Settings().Has(node.SettingToken) { // Nothing says that its type has no address.
			editToken(n, func(settings *value.Object) { settings.Delete(node.SettingToken) })
		}
		if notes != nil {
			n.Config = nameSecrets("", n.Config, names)
		}
	}
	return w, notes
}

// nameSecrets copies a value, and looks at every depth, where an inline workflow has its settings.
func nameSecrets(key string, v any, names map[writtenSecret]string) any {
	switch v := v.(type) {
	case *value.Object:
		named := &value.Object{}
		for key, member := range v.All() {
			named.Set(key, nameSecrets(key, member, names))
		}
		return named
	case []any:
		named := make([]any, len(v))
		for i, item := range v {
			named[i] = nameSecrets("", item, names)
		}
		return named
	}
	if name := names[writtenSecret{key, value.Text(v)}]; name != "" {
		return "${{ secrets." + name + " }}"
	}
	return v
}
