package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/internal/store"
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

// forExport gives a copy without tokens, in which a secret that is written into a setting is named instead.
func (s *Service) forExport(c *catalog.Catalog, w *workflow.Workflow) (_ *workflow.Workflow, notes []string) {
	w = w.Clone()
	dropTokens(c, w)
	var secrets secretNames
	eachNode(w.Clone(), c, func(_ *graph.Graph, n *graph.Node) {
		for setting, found := range validate.SecretsIn(n, n.Settings(), s.engine.Expressions) {
			secrets.add(w.ID+"_"+n.ID, setting, found, fmt.Sprintf("In %q, the setting %q of node %q", w.ID, setting, n.ID))
		}
	})
	for i := range w.Nodes {
		n := &w.Nodes[i]
		if t := c.Type(n.Type); (t == nil || t.Processor == nil) && n.Settings().Has(node.SettingToken) { // Nothing says that its type has no address.
			editToken(n, func(settings *value.Object) { settings.Delete(node.SettingToken) })
		}
		if secrets.notes != nil {
			n.Config = secrets.replace("", n.Config)
		}
	}
	return w, secrets.notes
}

// itemForExport does the same for the defaults of a node type, and for an API's base URL, which is one.
func (s *Service) itemForExport(c *catalog.Catalog, kind store.Kind, item *value.Object) (_ *value.Object, notes []string) {
	var secrets secretNames
	id := item.Text("id")
	switch item = item.Clone(); kind {
	case kindAPI:
		for _, found := range validate.SecretsByPlace("base_url", item.Get("base_url")) {
			secrets.add(id, "base_url", found, fmt.Sprintf("The base URL of the API %q", id))
			item.Set("base_url", secrets.replace("base_url", item.Get("base_url")))
		}
	case kindNodeType:
		rows, defaults := item.Object("parameters").Clone(), &value.Object{}
		for _, setting := range rows.Keys() {
			defaults.Set(setting, rows.Object(setting).Get("default"))
		}
		unset := graph.Bind(&workflow.Workflow{Nodes: []workflow.Node{{ID: id, Type: id}}}, c).Nodes[0]
		for setting, found := range validate.SecretsIn(unset, defaults, s.engine.Expressions) {
			secrets.add(id, setting, found, fmt.Sprintf("The default for %q of the node type %q", setting, id))
			row := rows.Object(setting).Clone()
			row.Set("default", secrets.replace(setting, defaults.Get(setting)))
			rows.Set(setting, row)
			item.Set("parameters", rows)
		}
	}
	return item, secrets.notes
}

// secretNames puts references in the place of written secrets.
type secretNames struct {
	// named has what stands for a text under a key.
	named map[[2]string]string
	names []string
	notes []string
}

func (s *secretNames) add(owner, setting string, found validate.WrittenSecret, where string) {
	if s.named == nil {
		s.named = map[[2]string]string{}
	} else if s.named[[2]string{found.Key, found.Text}] != "" {
		return
	}
	stem := owner + "_" + setting
	if found.Key != setting {
		stem += "_" + found.Key
	}
	stem = strings.ToUpper(notInID.ReplaceAllString(strings.ToLower(stem), "_"))
	name := stem
	for i := 2; slices.Contains(s.names, name); i++ {
		name = fmt.Sprint(stem, "_", i)
	}
	s.named[[2]string{found.Key, found.Text}] = found.Text[:found.Start] + "${{ secrets." + name + " }}" + found.Text[found.End:]
	s.names = append(s.names, name)
	s.notes = append(s.notes, fmt.Sprintf("%s holds a secret. The export names the secret %s instead: store it wherever this is imported.", where, name))
}

// replace copies a value, and looks at every depth, where an inline workflow has its settings.
func (s *secretNames) replace(key string, v any) any {
	switch v := v.(type) {
	case *value.Object:
		named := &value.Object{}
		for key, member := range v.All() {
			named.Set(key, s.replace(key, member))
		}
		return named
	case []any:
		named := make([]any, len(v))
		for i, item := range v {
			named[i] = s.replace(key, item)
		}
		return named
	}
	if text := s.named[[2]string{key, value.Text(v)}]; text != "" {
		return text
	}
	return v
}
