package service

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/graph/catalog"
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
	exported := value.ObjectOf("langcode", "en", "status", item.Get("enabled") != false)
	for key, v := range item.All() {
		exported.Set(key, v)
	}
	data, err := document.YAML(exported)
	return &File{Name: k.filePrefix + id + ".yml", Data: data}, err
}

// catalogKind tells by a file's name, or else by its members, what it adds to
// the catalogue. It gives "" for anything else, which is read as a workflow.
func catalogKind(file File) (store.Kind, *value.Object) {
	parsed, err := document.Parse(file.Data)
	if err != nil {
		return "", nil
	}
	o, _ := parsed.Value.(*value.Object)
	name, has := path.Base(strings.ReplaceAll(file.Name, `\`, "/")), func(keys ...string) bool { return slices.ContainsFunc(keys, o.Has) }
	switch {
	case openapi.IsDocument(o):
		return kindAPI, o
	case o == nil || has("nodes", "edges", "data"):
		return "", nil
	case isTriggerFile(name, o):
		return kindTrigger, o
	case strings.HasPrefix(name, NodeTypes.filePrefix) || catalog.IsNodeType(o):
		return kindNodeType, o
	case strings.HasPrefix(name, Categories.filePrefix):
		return kindCategory, o
	case strings.HasPrefix(name, Shapes.filePrefix) || has("label") && has("schema", "widens_to"):
		return kindShape, o
	case has("label") && has("icon", "weight"):
		return kindCategory, o
	case has("dataTypes", "compatibilityRules", "defaultDataType"):
		return kindLanes, o
	}
	return "", nil
}

func (s *Service) importItem(ctx context.Context, kind store.Kind, exported *value.Object, result *Imported, claim func() error) (err error) {
	if result.Kind, result.ID = string(kind), exported.Text("id"); kind == kindLanes {
		result.ID = overlayID
	}
	if err := claim(); err != nil {
		return err
	}
	for _, bookkeeping := range []string{"uuid", "langcode", "dependencies", "_core"} {
		exported.Delete(bookkeeping)
	}
	switch kind {
	case kindNodeType:
		return NodeTypes.On(s).load(ctx, exported, result)
	case kindTrigger:
		return s.importTrigger(ctx, exported, result)
	case kindCategory:
		return Categories.On(s).load(ctx, exported, result)
	case kindShape:
		return Shapes.On(s).load(ctx, exported, result)
	}
	emptyAs(exported, []any{}, "dataTypes", "compatibilityRules")
	for _, lane := range exported.List("dataTypes") {
		lane, _ := lane.(*value.Object)
		emptyAs(lane, []any{}, "aliases")
	}
	result.Changed, err = s.SetPortOverlay(ctx, exported)
	return err
}

func (r *Imported) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, workflow.Problem{
		File: r.File, Code: "IMPORT_WARNING", Severity: workflow.Warning, Locator: r.Kind, Message: fmt.Sprintf(format, args...),
	})
}

func (k Items[T]) load(ctx context.Context, exported *value.Object, result *Imported) error {
	l, err := k.read(ctx, k.Change)
	if err != nil {
		return err
	}
	k.fromExport(exported, result.warn)
	definition, err := definitionIn[T](exported)
	if err != nil {
		return Refuse(Unprocessable, k.code+"_INVALID", "The %s cannot be read: %v.", k.noun, err)
	}
	kept, err := documentOf(definition)
	if err != nil {
		return err
	}
	for _, member := range leftOut("", exported, kept) {
		result.warn("Weir has no use for %q, and leaves it out.", member)
	}
	result.Changed, err = k.put(ctx, l, "import", &itemChange[T]{id: result.ID, after: definition, whole: true, warn: result.warn})
	return err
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
