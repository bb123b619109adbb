package service

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const (
	bundleFamily    = "flowdrop.bundle"
	bundleFormat    = bundleFamily + "/v1"
	bundleAlgorithm = "ed25519"
	longestBundleID = 64
)

var bundleID = regexp.MustCompile(`^[a-z0-9_]{1,64}$`)

// signedBytes keeps the order of keys and every digit, since both can change what a workflow does.
func signedBytes(payload *value.Object) []byte {
	return value.AppendJSON([]byte(bundleFormat+"\n"), payload)
}

// ExportBundle signs a published workflow together with all that it uses. The notes say what is left out.
func (s *Service) ExportBundle(ctx context.Context, id string) (data []byte, notes []string, err error) {
	if _, err := Allow(ctx, ViewWorkflows); err != nil {
		return nil, nil, err
	}
	current, err := s.site(ctx)
	if err != nil {
		return nil, nil, err
	} else if row, err := s.workflowRow(ctx, id); err != nil {
		return nil, nil, err
	} else if row.Published == 0 {
		return nil, nil, Refuse(Conflict, "NOT_PUBLISHED", "The workflow %q has not been published.", id)
	}
	var p pins
	if p.Main, err = s.pinPublished(ctx, id); err != nil {
		return nil, nil, err
	} else if err := s.pinNeeds(ctx, current, &p, p.Main); err != nil {
		return nil, nil, err
	}
	b := &bundler{Service: s, catalog: current.catalog, needs: map[string][]string{}, declared: map[string]bool{}}
	payload, err := b.payload(ctx, p)
	if err != nil {
		return nil, nil, err
	}
	signature := base64.StdEncoding.EncodeToString(ed25519.Sign(s.signingKey(), signedBytes(payload)))
	data = []byte(value.IndentedJSON(value.ObjectOf("format", bundleFormat, "payload", payload,
		"signature", value.ObjectOf("algorithm", bundleAlgorithm, "public_key", s.publicKey(), "value", signature))) + "\n")
	if len(data) > document.MaxSize {
		return nil, nil, Refuse(Unprocessable, "BUNDLE_TOO_LARGE", "The bundle would be larger than 8 MiB, the most that a server takes. Export a folder instead.")
	}
	return data, b.notes, nil
}

// bundler gathers what a bundle's workflows need.
type bundler struct {
	*Service
	catalog *catalog.Catalog
	// needs are names, by kind.
	needs map[string][]string
	// declared are the forms that travel inside a workflow.
	declared map[string]bool
	notes    []string
}

func (b *bundler) payload(ctx context.Context, p pins) (*value.Object, error) {
	flow, err := b.flow(p.Main)
	if err != nil {
		return nil, err
	}
	safeID := notInBundleID.ReplaceAllString(strings.ToLower(p.Main.id()), "_")
	flow.Set("id", safeID[:min(len(safeID), longestBundleID)])
	var others []any
	for _, other := range p.Others {
		if other.id() == p.Main.id() && other.id() == flow.Text("id") { // One that is renamed is still called by its old id.
			continue
		}
		written, err := b.flow(other)
		if err != nil {
			return nil, err
		}
		others = append(others, written)
	}
	forms, err := b.storedForms(ctx)
	if err != nil {
		return nil, err
	}
	if actor := ActorOf(ctx); len(p.NodeTypes) > 0 && !actor.May(ViewNodeTypes) && !actor.May(AdministerNodeTypes) {
		return nil, forbidden(ViewNodeTypes)
	} else if len(p.APIs) > 0 && !actor.May(AdministerNodeTypes) {
		return nil, forbidden(AdministerNodeTypes)
	}
	nodeTypes, apis := b.items(kindNodeType, p.NodeTypes), b.items(kindAPI, p.APIs)
	manifest := &value.Object{}
	for _, kind := range []string{"processor", "secret", "variable", "credential"} {
		manifest.Set(kind+"s", listOf(distinct(b.needs[kind])))
	}
	publisher := "weir"
	if address, err := url.Parse(b.PublicURL()); err == nil {
		publisher = cmp.Or(address.Host, publisher)
	}
	return value.ObjectOf("publisher", publisher, "flow", flow, "manifest", manifest, "dependencies", value.ObjectOf(
		"workflows", listOf(others), "node_types", listOf(nodeTypes), "apis", listOf(apis), "forms", listOf(forms))), nil
}

func (b *bundler) items(kind store.Kind, stored []*value.Object) (items []*value.Object) {
	for _, item := range stored {
		item, notes := b.itemForExport(b.catalog, kind, item)
		items, b.notes = append(items, item), append(b.notes, notes...)
	}
	return items
}

var notInBundleID = regexp.MustCompile(`[^a-z0-9_]`)

// flow writes a workflow in Drupal's form, with each node's processor named.
func (b *bundler) flow(p pinned) (*value.Object, error) {
	w, err := workflow.FromObject(p.Document)
	if err != nil {
		return nil, err
	}
	w, notes := b.forExport(b.catalog, w)
	b.notes = append(b.notes, notes...)
	for _, need := range needsOf(w, b.catalog) {
		b.needs[need.Kind] = append(b.needs[need.Kind], need.Name)
	}
	for id := range plan.DeclaredForms(w) {
		b.declared[id] = true
	}
	eachNode(w, b.catalog, func(g *graph.Graph, n *graph.Node) {
		if t := b.catalog.Type(n.Type); t != nil {
			b.needs["processor"] = append(b.needs["processor"], t.Stored.Text("executor_plugin"))
		}
		if n.Kind != nil {
			b.needs["form"] = append(b.needs["form"], g.Forms(n)...)
			b.needs["form"] = append(b.needs["form"], cmp.Or(n.Effective.Text("bundle"), n.Effective.Text("entity_type"))) // As FlowDrop's entity nodes name one.
		}
	})
	stored, flow := w.Object(), value.ObjectOf("id", w.ID, "label", w.Name)
	for i, n := range stored.List("nodes") {
		if t := b.catalog.Type(w.Nodes[i].Type); t != nil {
			editMetadata(n.(*value.Object), func(metadata *value.Object) { metadata.Set("executor_plugin", t.Stored.Text("executor_plugin")) })
		}
	}
	stored.Delete("name")
	return after(flow, stored), nil
}

// editMetadata changes a copy of a node's, which other documents may share.
func editMetadata(n *value.Object, edit func(*value.Object)) {
	data, metadata := n.Object("data").Clone(), n.Object("data").Object("metadata").Clone()
	edit(metadata)
	data.Set("metadata", metadata)
	n.Set("data", data)
}

// storedForms leaves out where a form's entries are sent, which is each site's own affair.
func (b *bundler) storedForms(ctx context.Context) (forms []*value.Object, err error) {
	for _, id := range slices.DeleteFunc(distinct(b.needs["form"]), func(id string) bool { return b.declared[id] }) {
		stored, err := b.store.Document(ctx, store.KindForm, id)
		if errors.Is(err, store.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		if stored.Body.Has("feed") || stored.Body.Has("notify") {
			b.notes = append(b.notes, "The feed and the notified addresses of the form \""+id+"\" are left out.")
		}
		stored.Body.Delete("feed")
		stored.Body.Delete("notify")
		forms = append(forms, stored.Body)
	}
	return forms, nil
}
