package forms

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
)

var shortKeys = []string{"name", "description", "fields", "schema", "public", "button", "thanks", "submissions_per_day", "feed", "notify"}

// fieldKeys are the keywords that a short field may have. Any other is more likely a slip.
var fieldKeys = []string{
	"type", "title", "description", "default", "required", "internal", "enum", "oneOf", "format", "pattern", "items", "properties",
	"minimum", "maximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems",
}

// textKinds are the short types that stand for text in a format.
var textKinds = map[string]string{"text": "", "multiline": "multiline", "email": "email", "url": "uri", "date": "date"}

var fieldKinds = []string{"text", "multiline", "email", "url", "date", "number", "integer", "boolean", "string", "array", "object"}

// Read takes a form as a workflow declares it, with "fields" or a whole "schema".
func Read(id string, written any) (*Form, error) {
	short, _ := written.(*value.Object)
	if err := unknownKey("it", short, shortKeys); err != nil {
		return nil, err
	} else if short.Has("fields") == short.Has("schema") {
		return nil, errors.New(`it needs either "fields" or a "schema"`)
	}
	whole := short.Clone()
	if whole.Set("id", id); short.Has("fields") {
		schema, err := schemaOf(short.Object("fields"))
		if err != nil {
			return nil, err
		}
		whole.Delete("fields")
		whole.Set("schema", schema)
	}
	if address, isOne := short.Get("notify").(string); isOne {
		whole.Set("notify", []any{address})
	}
	var d Definition
	if err := value.Decode(whole, &d); err != nil {
		return nil, err
	}
	return New(d)
}

func schemaOf(fields *value.Object) (*value.Object, error) {
	properties, required := &value.Object{}, []any{}
	for name, written := range fields.All() {
		field, isMapping := written.(*value.Object)
		if !isMapping {
			field = value.ObjectOf("type", written)
		}
		property, err := propertyOf(fmt.Sprintf("its field %.80q", name), field)
		if err != nil {
			return nil, err
		}
		if properties.Set(name, property); field.Get("required") == true {
			required = append(required, name)
		}
	}
	return value.ObjectOf("type", "object", "properties", properties, "required", required), nil
}

func propertyOf(subject string, field *value.Object) (*value.Object, error) {
	if err := unknownKey(subject, field, fieldKeys); err != nil {
		return nil, err
	}
	property, kind := field.Clone(), value.Text(field.Get("type"))
	for _, flag := range []string{"required", "internal"} {
		if v := field.Get(flag); v != nil && value.TypeOf(v) != "boolean" {
			return nil, fmt.Errorf("%s has %q as %.80s, and not true or false", subject, flag, value.JSON(v))
		}
		property.Delete(flag)
	}
	if field.Get("internal") == true {
		property.Set("readOnly", true)
	}
	isText := func(option any) bool { return value.TypeOf(option) == "string" }
	switch format, known := textKinds[kind]; {
	case kind == "" && (field.Has("oneOf") || slices.ContainsFunc(field.List("enum"), func(option any) bool { return !isText(option) })):
		property.Delete("type")
	case known || kind == "":
		if property.Set("type", "string"); format != "" {
			property.Set("format", format)
		}
	case !slices.Contains(fieldKinds, kind):
		return nil, fmt.Errorf("%s has the type %.80q. The types are %s", subject, kind, strings.Join(fieldKinds, ", "))
	}
	return property, nil
}

func unknownKey(subject string, o *value.Object, known []string) error {
	for _, key := range o.Keys() {
		if !slices.Contains(known, key) {
			return errors.New(strings.TrimSuffix(fmt.Sprintf("%s has the unknown key %.80q. %s", subject, key, suggest.Hint(key, known)), ". "))
		}
	}
	return nil
}
