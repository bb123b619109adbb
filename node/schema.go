package node

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"

	"github.com/weirflow/weir/value"
)

// copiedTags maps the tags that are plain text to their schema keywords.
var copiedTags = [][2]string{
	{"title", "title"}, {"doc", "description"}, {"format", "format"}, {"pattern", "pattern"},
	{"lane", "x-data-type"}, {"tags", "x-flow-tags"}, {"round", "x-round"}, {"group", "x-group"},
	{"engine", "x-engine"}, {"over", "x-over"}, {"astool", "x-tool-default"}, {"extends", "x-extends"},
}

// boundKeywords says what the tags min and max mean for each type.
var boundKeywords = map[string][2]string{
	"integer": {"minimum", "maximum"},
	"number":  {"minimum", "maximum"},
	"string":  {"minLength", "maxLength"},
	"array":   {"minItems", "maxItems"},
}

// annotate adds what a field's tags say to the schema of its type.
func annotate(ofType *value.Object, name string, tag reflect.StructTag) (*value.Object, error) {
	schema := ofType.Clone()
	schema.Set("title", titleOf(name))
	for _, pair := range copiedTags {
		if text, ok := tag.Lookup(pair[0]); ok {
			schema.Set(pair[1], text)
		}
	}
	if names, ok := tag.Lookup("enum"); ok {
		var allowed []any
		for name := range strings.SplitSeq(names, ",") {
			allowed = append(allowed, name)
		}
		schema.Set("enum", allowed)
	}
	kind := schema.Text("type")
	for _, pair := range [][2]string{{"default", "default"}, {"initial", "x-initial"}, {"min", boundKeywords[kind][0]}, {"max", boundKeywords[kind][1]}} {
		text, ok := tag.Lookup(pair[0])
		switch {
		case !ok:
		case pair[1] == "":
			return nil, fmt.Errorf("the tag %s does not apply to this type", pair[0])
		case kind == "string" && (pair[0] == "default" || pair[0] == "initial"):
			schema.Set(pair[1], text)
		default:
			v, err := value.ParseJSON([]byte(text))
			if err != nil {
				return nil, fmt.Errorf("the tag %s is not JSON: %w", pair[0], err)
			}
			schema.Set(pair[1], v)
		}
	}
	return schema, nil
}

// titleOf turns "max_length" and "maxLength" into "Max length".
func titleOf(name string) string {
	var title []rune
	previous := ' '
	for _, r := range strings.ReplaceAll(strings.Trim(name, "_"), "_", " ") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			title = append(title, ' ')
			r = unicode.ToLower(r)
		}
		if len(title) == 0 {
			title = append(title, unicode.ToUpper(r))
		} else {
			title = append(title, r)
		}
		previous = r
	}
	return string(title)
}

// portSchema describes the struct as a node's parameters or outputs. The flags
// in it only suggest a node type; the node type is what counts (SCH-2).
func (l *layout) portSchema(addFlags func(*field, *value.Object)) *value.Object {
	properties := value.NewObject(len(l.fields))
	for i := range l.fields {
		f := &l.fields[i]
		schema := f.schema.Clone()
		addFlags(f, schema)
		if f.has("hidden") {
			schema.Set("x-exposed-by-default", false)
		}
		properties.Set(f.name, schema)
	}
	return value.ObjectOf("type", "object", "properties", properties)
}

func parameterFlags(f *field, schema *value.Object) {
	schema.Set("configurable", !f.has("closed") && !f.has("port"))
	schema.Set("connectable", !f.has("closed") && !f.has("setting"))
	if f.has("required") {
		schema.Set("required", true)
	}
	if f.has("verbatim") {
		schema.Set("x-flow-tags", false)
	}
}

func outputFlags(f *field, schema *value.Object) {
	if f.has("closed") {
		schema.Set("exposed", false)
	}
}

// nestedSchema describes the struct as a value inside a parameter or an output.
func (l *layout) nestedSchema() *value.Object {
	properties := value.NewObject(len(l.fields))
	var required []any
	for _, f := range l.fields {
		properties.Set(f.name, f.schema)
		if f.has("required") {
			required = append(required, f.name)
		}
	}
	schema := value.ObjectOf("type", "object", "properties", properties)
	if required != nil {
		schema.Set("required", required)
	}
	return schema
}
