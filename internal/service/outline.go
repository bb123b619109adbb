package service

import (
	"context"
	"slices"

	"github.com/weirflow/weir/internal/graph/manifest"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Outline writes a document for a model: in the short format, without the
// positions and the other bookkeeping that [Service.Revise] puts back.
func (s *Service) Outline(ctx context.Context, document *workflow.Workflow) (string, error) {
	bare := document.Clone()
	bare.Extra = nil
	for i := range bare.Nodes {
		bare.Nodes[i].Extra = nil
	}
	for i := range bare.Edges {
		e := &bare.Edges[i]
		e.ID, e.Extra = workflow.Connect(e.Source, e.SourcePort(), e.Target, e.TargetPort()).ID, nil
	}
	text, err := s.Write(ctx, bare, workflow.Short)
	return string(text), err
}

// Revise reads an edited outline as the next state of a document. What the edit
// has not touched stays exactly as it was.
func (s *Service) Revise(ctx context.Context, current *workflow.Workflow, text string) (*Checked, error) {
	c, err := s.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	parsed, err := workflow.Parse(current.ID+".yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	parsed.ID = current.ID
	next, compiled, problems := plan.Load(parsed, c, s.engine.Expressions)

	// Reading a file spells out defaults, so an untouched node is told by reading the old outline too.
	unedited := &workflow.Workflow{}
	if outline, err := s.Outline(ctx, current); err == nil {
		if read, err := s.read(c, current.ID+".yaml", []byte(outline)); err == nil {
			unedited = read.Document
		}
	}
	restoreNodes(next, current, unedited)
	restoreEdges(next, current)
	if next.Name == next.ID { // The short format's default.
		next.Name = current.Name
	}
	if next.Extra.Len() == 0 {
		next.Extra = current.Extra
	} else {
		manifest.Forget(next)
	}
	return &Checked{next, problems, compiled}, nil
}

func nodeOf(w *workflow.Workflow, id string) *workflow.Node {
	if i := slices.IndexFunc(w.Nodes, func(n workflow.Node) bool { return n.ID == id }); i >= 0 {
		return &w.Nodes[i]
	}
	return nil
}

func restoreNodes(next, current, unedited *workflow.Workflow) {
	for i := range next.Nodes {
		n := &next.Nodes[i]
		old, shown := nodeOf(current, n.ID), nodeOf(unedited, n.ID)
		switch {
		case old == nil || n.Extra.Len() > 0:
		case shown != nil && shown.Type == n.Type:
			if n.Extra, n.Config = old.Extra, editedSettings(old, shown, n); n.Label == shown.Label {
				n.Label = old.Label
			}
		case old.Extra.Has("position"):
			n.Extra = value.ObjectOf("position", old.Extra.Get("position"))
		}
	}
}

// editedSettings applies to the old node's settings what differs between the two readings.
func editedSettings(old, shown, edited *workflow.Node) any {
	if edited.Config != nil && edited.Settings() == nil {
		return edited.Config // It is no mapping, as validation has said.
	} else if value.Equal(orEmpty(shown.Settings()), orEmpty(edited.Settings())) {
		return old.Config
	}
	settings := old.Settings().Clone()
	for _, name := range slices.Concat(old.Settings().Keys(), edited.Settings().Keys()) {
		was, wasSet := shown.Settings().Lookup(name)
		switch is, isSet := edited.Settings().Lookup(name); {
		case wasSet == isSet && value.Equal(was, is):
		case isSet:
			settings.Set(name, is)
		default:
			settings.Delete(name)
		}
	}
	return settings
}

func restoreEdges(next, current *workflow.Workflow) {
	unused := slices.Clone(current.Edges)
	for i, e := range next.Edges {
		if at := slices.IndexFunc(unused, func(old workflow.Edge) bool {
			return old.Source == e.Source && old.SourcePort() == e.SourcePort() && old.Target == e.Target && old.TargetPort() == e.TargetPort()
		}); at >= 0 && e.Extra.Len() == 0 {
			next.Edges[i] = unused[at]
			unused = slices.Delete(unused, at, at+1)
		}
	}
}
