package service

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/manifest"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/nodes/subflow"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// pins is all that a run and its children read, as it was at the launch
// (DUR-7). Its JSON form is a stored format.
type pins struct {
	Main pinned `json:"main"`
	// Others are the published workflows that it names, at any depth.
	Others []pinned `json:"others,omitzero"`
	// NodeTypes are the stored ones that any of them uses.
	NodeTypes []*value.Object `json:"node_types,omitzero"`
	// The sources are those whose node types any of them uses.
	sources
}

type pinned struct {
	// Version is 0 for a draft.
	Version  int64         `json:"version"`
	Document *value.Object `json:"document"`
}

func (p pinned) id() string { return p.Document.Text("id") }

// withMain keeps all that is pinned, for a child.
func (p pins) withMain(main pinned) pins {
	p.Main = main
	return p
}

func (p *pins) other(id string) int {
	return slices.IndexFunc(p.Others, func(o pinned) bool { return o.id() == id })
}

type definition struct {
	worker.Definition
	pins pins

	descend     sync.Once
	descendants []*plan.Plan
}

// published returns what a launch of a workflow runs.
func (s *Service) published(ctx context.Context, id string) (*definition, error) {
	current, err := s.site(ctx)
	if err != nil {
		return nil, err
	}
	if known, ok := current.published.Load(id); ok {
		return known.(*definition), nil
	}
	main, err := s.pinPublished(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		if _, err := s.workflowRow(ctx, id); err != nil {
			return nil, err
		}
		return nil, Refuse(Conflict, "NOT_PUBLISHED", "The workflow %q has not been published.", id)
	} else if err != nil {
		return nil, err
	}
	d, err := s.define(ctx, current, pins{Main: main})
	if err == nil {
		current.published.Store(id, d)
	}
	return d, err
}

func (s *Service) pinPublished(ctx context.Context, id string) (p pinned, err error) {
	version, err := s.store.PublishedVersion(ctx, id)
	if err != nil {
		return p, err
	}
	p.Version = version.Number
	return p, value.Unmarshal(version.Document, &p.Document)
}

// define pins whatever else the main workflow needs, validates it (VAL-LAUNCH) and stores it.
func (s *Service) define(ctx context.Context, current *site, p pins) (*definition, error) {
	if err := s.pinNeeds(ctx, current, &p, p.Main); err != nil {
		return nil, err
	}
	body, err := value.Marshal(&p)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(body)
	hash := hex.EncodeToString(sum[:16])
	if d, ok := s.definitions.Get(hash); ok {
		return d, nil
	}
	d, err := s.compile(hash, p)
	if err == nil {
		err = s.store.Write(ctx, func(tx *store.Tx) error { return tx.PutDefinition(hash, body) })
	}
	if err != nil {
		return nil, err
	}
	s.definitions.Add(hash, d)
	return d, nil
}

func (s *Service) pinNeeds(ctx context.Context, current *site, p *pins, of pinned) error {
	w, err := workflow.FromObject(of.Document)
	if err != nil {
		return err
	}
	eachNode(w, current.catalog, func(_ *graph.Graph, n *graph.Node) {
		p.pin(current.sources, current.catalog.Type(n.Type))
		if t := current.nodeTypes[n.Type]; t != nil && !slices.ContainsFunc(p.NodeTypes, func(o *value.Object) bool { return o.Text("id") == n.Type }) {
			p.NodeTypes = append(slices.Clip(p.NodeTypes), t)
		}
	})
	for _, id := range graph.NamedWorkflows(w, current.catalog) {
		if p.other(id) >= 0 {
			continue
		}
		other, err := s.pinPublished(ctx, id)
		if errors.Is(err, store.ErrNotFound) {
			continue // The node that names it fails, if it runs.
		} else if err != nil {
			return err
		}
		p.Others = append(slices.Clip(p.Others), other)
		if err := s.pinNeeds(ctx, current, p, other); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) compile(hash string, p pins) (*definition, error) {
	var interfaces []*value.Object
	for _, other := range p.Others {
		w, err := workflow.FromObject(other.Document)
		if err != nil {
			return nil, err
		}
		interfaces = append(interfaces, interfaceOf(w))
	}
	c, err := s.catalogWith(interfaces, p.sources, p.NodeTypes)
	if err == nil && p.Main.id() == AssistantID {
		c, err = c.WithProcessors(s.assistant.processors...)
	}
	if err != nil {
		return nil, err
	}
	w, err := workflow.FromObject(p.Main.Document)
	if err != nil {
		return nil, err
	}
	compiled, problems := plan.Compile(w, c, s.engine.Expressions)
	if compiled == nil {
		return nil, problems
	}
	return &definition{Definition: worker.Definition{
		Hash: hash, WorkflowID: w.ID, Version: p.Main.Version, Plan: compiled, MaxConcurrent: compiled.Settings.MaxConcurrent,
	}, pins: p}, nil
}

// definition returns one that a run is pinned to.
func (s *Service) definition(ctx context.Context, hash string) (*definition, error) {
	if d, ok := s.definitions.Get(hash); ok {
		return d, nil
	}
	p, err := s.pins(ctx, hash)
	if err != nil {
		return nil, err
	}
	d, err := s.compile(hash, p)
	if err == nil {
		s.definitions.Add(hash, d)
	}
	return d, err
}

// pins reads a definition without compiling it, which this build may be unable to do.
func (s *Service) pins(ctx context.Context, hash string) (p pins, err error) {
	if d, ok := s.definitions.Get(hash); ok {
		return d.pins, nil
	}
	body, err := s.store.Definition(ctx, hash)
	if err != nil {
		return p, fmt.Errorf("definition %s: %w", hash, err)
	}
	return p, value.Unmarshal(body, &p)
}

// interfaceOf returns all that other workflows need in order to use this one as a node type.
func interfaceOf(w *workflow.Workflow) *value.Object {
	snapshot := manifest.Stored(w)
	described := value.ObjectOf("id", w.ID, "name", w.Name, "description", w.Description,
		"inputs", orEmpty(snapshot.Inputs), "outputs", orEmpty(snapshot.Outputs))
	if plan.SettingsOf(w).MCPTool {
		described.Set(offeredKey, true)
	}
	return described
}

func workflowProcessor(described *value.Object) *node.Processor {
	w := &workflow.Workflow{ID: described.Text("id"), Name: described.Text("name"), Description: described.Text("description")}
	return subflow.Processor(w, described.Object("inputs"), described.Object("outputs"))
}

func orEmpty(o *value.Object) *value.Object {
	if o == nil {
		return &value.Object{}
	}
	return o
}
