package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/nodes/openapi"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Export writes an item as Drupal would.
func (k Items[T]) Export(ctx context.Context, id string) (*File, error) {
	l, err := k.read(ctx, k.View, k.Change)
	if err != nil {
		return nil, err
	}
	item, _ := l.top(id)
	if item == nil {
		return nil, k.missing(id)
	}
	item, notes := k.s.itemForExport(l.site.catalog, k.kind, item)
	file, err := k.file(id, item)
	if err == nil && notes != nil { // The file is all of the answer.
		file.Data = append([]byte("# "+strings.Join(notes, "\n# ")+"\n"), file.Data...)
	}
	return file, err
}

func (k *ItemKind[T]) file(id string, item *value.Object) (*File, error) {
	data, err := document.YAML(after(value.ObjectOf("langcode", "en", "status", item.Get("enabled") != false), item))
	return &File{Name: k.filePrefix + id + ".yml", Data: data}, err
}

// takeItem imports anything but a workflow.
func (m *importer) takeItem(ctx context.Context, p *part) error {
	exported, s := p.document, m.Service
	if openapi.IsDocument(exported) {
		_, err := s.importAPI(ctx, p.File, exported, p.choice, p.Imported, func() error { return m.claim(p.Imported) })
		return err
	}
	if p.ID = exported.Text("id"); p.kind == kindLanes {
		p.ID = overlayID
	}
	if err := m.claim(p.Imported); err != nil {
		return err
	}
	for _, bookkeeping := range []string{"uuid", "langcode", "dependencies", "_core", ownKindKey} {
		exported.Delete(bookkeeping)
	}
	switch p.kind {
	case kindNodeType:
		return NodeTypes.On(s).load(ctx, exported, p.Imported)
	case kindTrigger:
		return s.importTrigger(ctx, exported, p.Imported)
	case kindCategory:
		return Categories.On(s).load(ctx, exported, p.Imported)
	case kindShape:
		return Shapes.On(s).load(ctx, exported, p.Imported)
	case kindAPI:
		return s.importStoredAPI(ctx, exported, p.Imported)
	case store.KindForm:
		return s.importForm(ctx, exported, p.Imported)
	}
	return s.importOverlay(ctx, exported, p.Imported)
}

func (s *Service) importOverlay(ctx context.Context, exported *value.Object, result *Imported) error {
	emptyAs(exported, []any{}, "dataTypes", "compatibilityRules")
	for _, lane := range exported.List("dataTypes") {
		lane, _ := lane.(*value.Object)
		emptyAs(lane, []any{}, "aliases")
	}
	before, err := s.PortOverlay(ctx)
	if err == nil {
		result.diffDocuments(ctx, before, exported)
		result.Changed, err = s.SetPortOverlay(ctx, exported)
	}
	return err
}

func (r *Imported) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, workflow.Problem{
		File: r.File, Code: "IMPORT_WARNING", Severity: workflow.Warning, Locator: r.Kind, Message: fmt.Sprintf(format, args...),
	})
}

func (r *Imported) repaired(format string, args ...any) {
	r.warn(format, args...)
	r.Repairs = append(r.Repairs, fmt.Sprintf(format, args...))
}

func (r *Imported) warnOfLeftOut(given, kept *value.Object) {
	for _, member := range leftOut("", given, kept) {
		r.warn("Weir has no use for %q, and leaves it out.", member)
	}
}

func (r *Imported) diff(before, after []byte) {
	_, unified, _ := strings.Cut(string(diff.Diff(r.ID+" on the server", before, r.File, after)), "\n")
	r.Diff = unified
}

// diffDocuments is for a dry run. Before is nil for something new, which has no difference to show.
func (r *Imported) diffDocuments(ctx context.Context, before, after *value.Object) {
	if st := stageOf(ctx); st == nil || !st.rehearsal || before == nil {
		return
	}
	was, _ := document.YAML(before) // What has been parsed can be written.
	is, _ := document.YAML(after)
	r.diff(was, is)
}

// diffItems shows them as an export would, since a dry run's output often goes to a log.
func (s *Service) diffItems(ctx context.Context, result *Imported, kind store.Kind, before, after *value.Object) {
	if st := stageOf(ctx); st != nil && st.rehearsal && before != nil {
		before, _ = s.itemForExport(st.site.catalog, kind, before)
		after, _ = s.itemForExport(st.site.catalog, kind, after)
		result.diffDocuments(ctx, before, after)
	}
}

func (k Items[T]) load(ctx context.Context, exported *value.Object, result *Imported) error {
	l, err := k.read(ctx, k.Change)
	if err != nil {
		return err
	}
	k.fromExport(exported, result.repaired)
	definition, err := definitionIn[T](exported)
	if err != nil {
		return Refuse(Unprocessable, k.code+"_INVALID", "The %s cannot be read: %v.", k.noun, err)
	}
	kept, err := documentOf(definition)
	if err != nil {
		return err
	}
	result.warnOfLeftOut(exported, kept)
	before, _ := l.top(result.ID)
	if result.Changed, err = k.put(ctx, l, "import", &itemChange[T]{id: result.ID, after: definition, whole: true, warn: result.warn}); err == nil && result.Changed {
		k.s.diffItems(ctx, result, k.kind, sorted(before), sorted(kept))
		stageOf(ctx).putItem(k.kind, result.ID, kept)
	}
	return err
}

// sorted orders an item's members by name, since their order means nothing.
func sorted(item *value.Object) *value.Object {
	if item == nil {
		return nil
	}
	ordered := &value.Object{}
	for _, key := range slices.Sorted(slices.Values(item.Keys())) {
		if ordered.Set(key, item.Get(key)); item.Object(key) != nil {
			ordered.Set(key, sorted(item.Object(key)))
		}
	}
	return ordered
}

// leftOut lists the paths of the members that said something and are not kept.
func leftOut(prefix string, given, kept *value.Object) (paths []string) {
	for key, v := range given.All() {
		if kept.Has(key) {
			paths = append(paths, leftOut(prefix+key+".", given.Object(key), kept.Object(key))...)
		} else if !isHollow(v) && v != "" {
			paths = append(paths, prefix+key)
		}
	}
	return paths
}

func isHollow(v any) bool {
	return v == nil || value.Equal(v, []any{}) || value.Equal(v, &value.Object{})
}

// emptyAs mends PHP's empty array, which it writes as {} or [] whatever was meant.
func emptyAs(o *value.Object, empty any, keys ...string) {
	for _, key := range keys {
		if o.Has(key) && isHollow(o.Get(key)) {
			o.Set(key, empty)
		}
	}
}

// foldStatus makes one switch of Drupal's two.
func foldStatus(o *value.Object) {
	if enabled := o.Get("enabled"); enabled == nil || enabled == true {
		o.Set("enabled", o.Get("status") != false)
	}
	o.Delete("status")
}
