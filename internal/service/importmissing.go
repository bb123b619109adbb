package service

import (
	"context"
	"errors"
	"slices"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/workflow"
)

// Missing is something that a file needs, and that the server lacks.
type Missing struct {
	Kind   string `json:"kind" enum:"processor,workflow,secret,variable,credential"`
	Name   string `json:"name"`
	NodeID string `json:"node_id,omitzero"`
}

// needsOf lists what a workflow's nodes name, and no file brings with it.
func needsOf(w *workflow.Workflow, c *catalog.Catalog) (needs []Missing) {
	eachNode(w, c, func(_ *graph.Graph, n *graph.Node) {
		if n.Kind == nil {
			return
		}
		first := len(needs)
		need := func(kind, name string) {
			if m := (Missing{kind, name, n.ID}); name != "" && !slices.Contains(needs[first:], m) {
				needs = append(needs, m)
			}
		}
		for _, named := range n.Needs() {
			need(named.Kind, named.Name)
		}
		for _, held := range n.Workflows {
			id, _ := held.(string)
			need("workflow", id)
		}
	})
	return needs
}

// findMissing comes last, when all that the files bring is there.
func (m *importer) findMissing(ctx context.Context, parts []*part) error {
	for _, p := range parts {
		if p.Refusal != nil && !p.Draft {
			continue
		}
		switch p.kind {
		case kindNodeType:
			if t := m.catalog.Type(p.ID); t != nil && t.Processor == nil {
				missing := Missing{Kind: "processor", Name: t.Stored.Text("executor_plugin")}
				p.warn("There is no processor %q, so the node type cannot be used yet.", missing.Name)
				if id, wraps := wrappedBy(m.catalog.Catalog, p.ID); wraps {
					missing.Kind, missing.Name = "workflow", id
				}
				p.Missing = append(p.Missing, missing)
			}
		case kindWorkflow:
			for _, need := range needsOf(p.workflow, m.catalog.Catalog) {
				if has, err := m.has(ctx, need, p.ID); err != nil {
					return err
				} else if !has {
					p.Missing = append(p.Missing, need)
				}
			}
		}
	}
	return nil
}

// has looks where a run would, so a secret or a credential that is kept from the workflow is missing too.
func (m *importer) has(ctx context.Context, need Missing, workflowID string) (bool, error) {
	if need.Kind != "workflow" {
		return m.engine.Lacking(ctx, workflowID)(need.Kind, need.Name) == "", nil
	}
	if m.workflows[need.Name] != nil {
		return true, nil
	}
	row, err := m.store.Workflow(ctx, need.Name)
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrBadText) {
		return false, nil
	}
	return err == nil && row.Published > 0, err
}
