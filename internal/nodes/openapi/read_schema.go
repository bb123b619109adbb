package openapi

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/weirflow/weir/internal/nodes/foreign"
	"github.com/weirflow/weir/internal/nodes/web"
	"github.com/weirflow/weir/value"
)

// A port's schema serves a form and a model. What lies beyond these limits is
// sent all the same, and left for the service to check.
const (
	deepestSchema = 4
	// mostNested is how many schemas inside its ports one operation describes.
	mostNested  = 300
	longestNote = 400
)

// shape is what several schemas say together.
type shape struct {
	parts                       []*openapi3.Schema
	types                       []any
	description, format         string
	preset                      any
	options                     []any
	names, required             []string
	members                     map[string][]*openapi3.SchemaRef
	items                       []*openapi3.SchemaRef
	isFile, readOnly, writeOnly bool
	// varies is whether it is one of several things.
	varies bool
}

func (s *shape) hasPorts() bool { return !s.varies && 0 < len(s.names) && len(s.names) <= mostPorts }

// describer remembers the first part that it needed and could not use.
type describer struct {
	fault  error
	nested int
	// takesFiles is true within a multipart body. Elsewhere, binary data is text.
	takesFiles bool
}

func (d *describer) merge(refs ...*openapi3.SchemaRef) *shape {
	s := &shape{members: map[string][]*openapi3.SchemaRef{}}
	for _, ref := range refs {
		d.add(s, ref)
	}
	switch {
	case s.types != nil || s.varies:
	case s.names != nil:
		s.types = []any{"object"}
	case s.items != nil:
		s.types = []any{"array"}
	}
	return s
}

func (d *describer) add(s *shape, ref *openapi3.SchemaRef) {
	if ref == nil || ref.Value == nil || slices.Contains(s.parts, ref.Value) {
		return
	}
	part := ref.Value
	d.fault, s.parts = cmp.Or(d.fault, faultIn(part.Extensions)), append(s.parts, part)
	s.description, s.format = cmp.Or(s.description, part.Description), cmp.Or(s.format, part.Format)
	s.readOnly, s.writeOnly = s.readOnly || part.ReadOnly, s.writeOnly || part.WriteOnly
	s.isFile = s.isFile || part.Format == "binary" || part.ContentEncoding == "" && part.ContentMediaType != "" && kindOf(part.ContentMediaType) == web.BodyFile
	if s.types == nil {
		s.types = typesOf(part)
	}
	if s.preset == nil {
		s.preset = unquoted(part.Default)
	}
	if s.options == nil {
		for _, option := range append(slices.Clip(part.Enum), part.Const) {
			if option = unquoted(option); option != nil {
				s.options = append(s.options, option)
			}
		}
	}
	if part.Items != nil {
		s.items = append(s.items, part.Items)
	}
	for _, inner := range part.AllOf {
		d.add(s, inner)
	}
	s.required = append(s.required, part.Required...)
	for _, name := range propertyNames(part) {
		if s.members[name] == nil {
			s.names = append(s.names, name)
		}
		s.members[name] = append(s.members[name], part.Properties[name])
	}
	d.addAlternatives(s, slices.Concat(part.OneOf, part.AnyOf))
}

// addAlternatives sees through "it or null". Of a real choice it keeps only the types.
func (d *describer) addAlternatives(s *shape, all openapi3.SchemaRefs) {
	all = slices.DeleteFunc(all, func(ref *openapi3.SchemaRef) bool { return ref.Value == nil || ref.Value.Type.Is("null") })
	if len(all) == 1 {
		d.add(s, all[0])
		return
	}
	var union []any
	allTyped := true
	for _, ref := range all {
		part, types := ref.Value, typesOf(ref.Value)
		d.fault, allTyped = cmp.Or(d.fault, faultIn(part.Extensions)), allTyped && types != nil
		// One that only says which members are required changes no port.
		s.varies = s.varies || s.names == nil || len(part.Properties)+len(part.AllOf) > 0
		for _, kind := range types {
			if !slices.Contains(union, kind) {
				union = append(union, kind)
			}
		}
	}
	if s.types == nil && allTyped {
		s.types = union
	}
}

func typesOf(part *openapi3.Schema) (types []any) {
	for _, kind := range part.Type.Slice() {
		if foreign.IsValueType(kind) {
			types = append(types, kind)
		}
	}
	return types
}

func propertyNames(part *openapi3.Schema) []string {
	order, _ := part.Extensions[markOrder].([]any)
	places := map[any]int{}
	for i, name := range order {
		places[name] = i
	}
	return slices.SortedFunc(maps.Keys(part.Properties), func(a, b string) int { return cmp.Or(places[a]-places[b], strings.Compare(a, b)) })
}

func (d *describer) hasFile(body *shape) bool {
	return slices.ContainsFunc(body.names, func(name string) bool {
		member := d.merge(body.members[name]...)
		return member.isFile || d.merge(member.items...).isFile
	})
}

func fileSchema() *value.Object { return value.ObjectOf("type", "object", "x-data-type", "file") }

// outline has only a type and a description.
func (s *shape) outline() *value.Object {
	schema := &value.Object{}
	if len(s.types) == 1 {
		schema.Set("type", s.types[0])
	} else if s.types != nil {
		schema.Set("type", s.types)
	}
	if s.description != "" {
		schema.Set("description", brief(s.description, longestNote))
	}
	return schema
}

func (d *describer) port(ref *openapi3.SchemaRef, description string, required bool) *value.Object {
	return d.portOf(d.merge(ref), description, required)
}

// portOf sends a default only where the service needs a value, and never one that could name a secret.
func (d *describer) portOf(s *shape, description string, required bool) *value.Object {
	s.description = cmp.Or(description, s.description)
	preset := s.preset
	if options := s.choices(); preset == nil && len(options) == 1 {
		preset = options[0]
	}
	sends := required && preset != nil && !strings.Contains(value.JSON(preset), "${{") && s.admits(preset)
	if sends {
		s.preset = nil
	}
	schema := d.describe(s, nil)
	if sends {
		schema.Set("default", preset)
	}
	return schema
}

func (s *shape) isOfType(v any) bool {
	kind := value.TypeOf(v)
	return s.types == nil || slices.Contains(s.types, any(kind)) || kind == "integer" && slices.Contains(s.types, any("number"))
}

func (s *shape) admits(v any) bool {
	return s.isOfType(v) && (s.choices() == nil || slices.ContainsFunc(s.choices(), func(option any) bool { return value.Equal(option, v) }))
}

// choices is nil where a check would refuse a good value: to Weir, 1 is neither 1.0 nor "1".
func (s *shape) choices() []any {
	if slices.Contains(s.types, any("number")) || slices.ContainsFunc(s.options, func(option any) bool { return !s.isOfType(option) }) {
		return nil
	}
	return s.options
}

// describe stops where a schema holds itself.
func (d *describer) describe(s *shape, enclosing []*openapi3.Schema) *value.Object {
	schema := s.outline()
	note := func(text string) { schema.Set("description", strings.TrimSpace(schema.Text("description")+" "+text)) }
	if s.isFile && d.takesFiles {
		schema.Set("type", "object")
		schema.Set("x-data-type", "file")
		return schema
	}
	switch s.format {
	case "multiline":
		schema.Set("format", s.format)
	case "date", "date-time":
		note("Written as an RFC 3339 " + s.format + ".")
	}
	if s.preset != nil {
		note("The service's default is " + brief(value.JSON(s.preset), 100) + ".")
	}
	if options := s.choices(); options != nil {
		schema.Set("enum", options)
	}
	for _, part := range s.parts {
		setBounds(schema, part)
	}
	if len(s.parts) == 0 || s.varies || len(enclosing) >= deepestSchema-1 {
		return schema
	}
	own := s.parts[len(s.parts)-1] // The first may only wrap it.
	if d.nested += len(s.names); slices.Contains(enclosing, own) || d.nested > mostNested && s.names != nil {
		return schema
	}
	enclosing = append(slices.Clip(enclosing), own)
	if s.items != nil {
		schema.Set("items", d.describe(d.merge(s.items...), enclosing))
	}
	properties, required := &value.Object{}, []any{}
	for _, name := range s.names {
		if member := d.merge(s.members[name]...); !member.readOnly {
			if properties.Set(name, d.describe(member, enclosing)); slices.Contains(s.required, name) {
				required = append(required, name)
			}
		}
	}
	if properties.Len() > 0 {
		schema.Set("properties", properties)
	}
	if len(required) > 0 {
		schema.Set("required", required)
	}
	return schema
}

func setBounds(schema *value.Object, part *openapi3.Schema) {
	number := func(keyword string, n *float64) {
		if n != nil && *n == math.Trunc(*n) && math.Abs(*n) < 1<<53 {
			schema.Set(keyword, int64(*n))
		} else if n != nil && math.Abs(*n) < 1<<53 { // A larger one has been rounded.
			schema.Set(keyword, *n)
		}
	}
	count := func(keyword string, n *uint64) {
		if n != nil && *n > 0 {
			number(keyword, new(float64(*n)))
		}
	}
	number("minimum", part.Min)
	number("maximum", part.Max)
	count("minLength", &part.MinLength)
	count("maxLength", part.MaxLength)
	count("minItems", &part.MinItems)
	count("maxItems", part.MaxItems)
}
