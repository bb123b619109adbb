package service

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/nodes/subflow"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// unpacker turns a bundle's payload into the parts of an import.
type unpacker struct {
	*importer
	main *part
	// parts are to be written. Those that are kept are here already.
	parts, kept []*part
	// required are processors, of which the bundle brings those that are supplied.
	required []string
	supplied map[string]bool
	// claims has the processor that the bundle names for each node type.
	claims    value.Object
	badID     *Refusal
	collision *Refusal
}

func (b *unpacker) unpack(ctx context.Context, payload *value.Object) error {
	b.supplied = map[string]bool{}
	dependencies := payload.Object("dependencies")
	for _, plugin := range payload.Object("manifest").List("processors") {
		b.required = append(b.required, value.Text(plugin))
	}
	b.addMain(payload.Object("flow").Clone())
	for _, family := range []struct {
		key  string
		kind store.Kind
	}{{"workflows", kindWorkflow}, {"apis", kindAPI}, {"node_types", kindNodeType}, {"forms", store.KindForm}} {
		locator := "payload.dependencies." + family.key
		if !isHollow(dependencies.Get(family.key)) && dependencies.List(family.key) == nil {
			return unsupportedBundle(locator, "The bundle's %s are not a list.", family.key)
		}
		for _, item := range dependencies.List(family.key) {
			if document, _ := item.(*value.Object); document.Text("id") == "" {
				return unsupportedBundle(locator, "One of the bundle's %s has no id.", family.key)
			} else if family.kind == kindWorkflow {
				b.addWorkflow(document.Clone())
			} else if err := b.addItem(ctx, family.kind, document.Clone()); err != nil {
				return err
			}
		}
	}
	if err := b.checkCapabilities(); err != nil {
		return err
	}
	b.generateTypes()
	return nil
}

func newPart(kind store.Kind, id string) *part {
	return &part{kind: kind, Imported: &Imported{File: id, Kind: string(kind), ID: id}}
}

func (b *unpacker) addMain(flow *value.Object) {
	if id := flow.Get("id"); id == nil || id == "" {
		flow.Set("id", mintID(flow.Text("label")))
	} else if !bundleID.MatchString(flow.Text("id")) {
		b.badID = because(Unprocessable, "INVALID_FLOW_ID", "", "flow.id", "The workflow's id, %.80q, must have at most %d lower-case letters, digits and underscores.", value.Text(id), longestBundleID)
		flow.Set("id", mintID("")) // It is validated first, and never stored.
	}
	b.main = b.addWorkflow(flow)
}

func (b *unpacker) addWorkflow(flow *value.Object) *part {
	nodes := slices.Clone(flow.List("nodes"))
	for i, item := range nodes {
		n, _ := item.(*value.Object)
		if plugin := claimedProcessor(n); plugin != "" {
			b.required = append(b.required, plugin)
			if typeID := n.Object("data").Object("metadata").Text("node_type_id"); typeID != "" {
				b.claims.Set(typeID, plugin)
			}
			n = n.Clone()
			editMetadata(n, func(metadata *value.Object) { metadata.Delete("executor_plugin") })
			nodes[i] = n
		}
	}
	if nodes != nil {
		flow.Set("nodes", nodes)
	}
	coerceExposure(flow)
	p := newPart(kindWorkflow, flow.Text("id"))
	var err error
	if p.workflow, err = workflow.FromObject(flow); err != nil {
		p.Refusal = RefusalOf(err)
	}
	b.parts, b.supplied[subflow.ProcessorPrefix+p.ID] = append(b.parts, p), true
	return p
}

// coerceExposure leaves a malformed entry in its place, empty, so that the validator's locators hold (STORE-9).
func coerceExposure(flow *value.Object) {
	for _, side := range []string{"input_ports", "output_ports"} {
		entries := slices.Clone(flow.List(side))
		for i, item := range entries {
			entry, _ := item.(*value.Object)
			entry = entry.Clone()
			for _, key := range []string{"name", "node_id", "port"} {
				switch v := entry.Get(key).(type) {
				case nil, []any, *value.Object:
					entry.Delete(key)
				default:
					entry.Set(key, value.Text(v))
				}
			}
			entries[i] = entry
		}
		if entries != nil {
			flow.Set(side, entries)
		}
	}
}

// addItem keeps whatever is here under the same id, since other workflows rely on it.
func (b *unpacker) addItem(ctx context.Context, kind store.Kind, document *value.Object) error {
	p := newPart(kind, document.Text("id"))
	p.document = document
	stored, err := b.store.Document(ctx, kind, p.ID)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	here := stored.Body
	switch kind {
	case kindNodeType:
		b.required = append(b.required, document.Text("executor_plugin"))
		b.claims.Set(p.ID, document.Text("executor_plugin"))
		if t := b.catalog.Type(p.ID); t != nil {
			here = t.Stored
		}
	case kindAPI:
		if api := new(openapi.API); here == nil && value.Decode(document, api) == nil {
			for _, processor := range api.Processors() {
				b.supplied[processor.ID()] = true
			}
		}
		document.Delete("openapi")
		document.Delete("swagger")
	}
	if here == nil {
		b.parts = append(b.parts, p)
		return nil
	}
	// A bundle has only an API's used operations, and none of a form's deliveries.
	if keys := slices.Concat(here.Keys(), document.Keys()); slices.ContainsFunc(keys, func(key string) bool {
		return !slices.Contains([]string{"operations", "feed", "notify"}, key) && !value.Equal(here.Get(key), document.Get(key))
	}) {
		p.warn("This site's own %q differs from the bundle's, and is used in its place.", p.ID)
	}
	b.kept = append(b.kept, p)
	return nil
}

func (b *unpacker) checkCapabilities() error {
	manifest := &Capabilities{Required: slices.DeleteFunc(distinct(b.required), func(id string) bool { return id == "" })}
	refusal := &Refusal{Reason: Unprocessable, Code: "MISSING_CAPABILITY", Message: "Required processors are not installed"}
	for _, id := range manifest.Required {
		if b.catalog.Processor(id) == nil && !b.supplied[id] {
			manifest.Missing = append(manifest.Missing, id)
			refusal.Problems = append(refusal.Problems, because(Unprocessable, "R1_PLUGIN_MISSING", "", "manifest", "The bundle needs the processor %.200q, which this server does not have.", id).Problems...)
		}
	}
	if manifest.Missing == nil {
		return nil
	}
	return &BundleRefusal{Refusal: refusal, Manifest: manifest}
}

// generateTypes makes a node type for each that only a node names, with what its processor suggests.
func (b *unpacker) generateTypes() {
	brought := map[string]bool{}
	for _, p := range b.parts {
		brought[p.ID] = brought[p.ID] || p.kind == kindNodeType
	}
	for id, claimed := range b.claims.All() {
		plugin := value.Text(claimed)
		switch t, processor := b.catalog.Type(id), b.catalog.Processor(plugin); {
		case t != nil && t.Stored.Text("executor_plugin") != plugin:
			b.collision = because(Conflict, "NODE_TYPE_EXISTS", "A node type of the bundle's is another here", "manifest",
				"The node type %q is over the processor %q here, and over %q in the bundle.", id, t.Stored.Text("executor_plugin"), plugin)
		case t == nil && processor != nil && !brought[id]:
			p := newPart(kindNodeType, id)
			p.document = catalog.DefaultType(processor)
			p.document.Set("id", id)
			b.parts = append(b.parts, p)
		}
	}
}

// verdict is the refusal of the earliest gate that any part has failed.
func (b *unpacker) verdict() error {
	var generation, conflict, other *Refusal
	var problems workflow.Problems
	for _, p := range b.parts {
		r := p.Refusal
		switch {
		case r == nil && p == b.main && !p.Changed:
			conflict = taken(p.ID)
		case r == nil:
		case p.kind != kindWorkflow && p.kind != store.KindForm:
			generation = cmp.Or(generation, r)
		case r.Code == CodeValidation:
			for _, problem := range r.Problems {
				if p != b.main {
					problem.Message = "In the workflow \"" + p.ID + "\": " + problem.Message
				}
				problems = append(problems, problem)
			}
		case r.Reason == Conflict:
			conflict = cmp.Or(conflict, r)
		default:
			other = cmp.Or(other, r)
		}
	}
	var invalid *Refusal
	if problems != nil {
		invalid = invalidWorkflow(problems)
	} else if b.badID != nil {
		invalid = invalidWorkflow(b.badID.Problems)
	}
	// A workflow that is refused for another cause makes its callers invalid, which would hide that cause.
	first := cmp.Or(generation, other, invalid, conflict, b.collision)
	if first == nil {
		return nil
	} else if first.Problems == nil {
		return because(first.Reason, first.Code, first.Message, "flow", "%s", first.Message)
	}
	return first
}
