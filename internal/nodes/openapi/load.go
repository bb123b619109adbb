package openapi

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"go.yaml.in/yaml/v4"

	"github.com/weirflow/weir/value"
)

// The parser refuses a whole document for one bad part, and forgets the order of
// properties. So it gets a copy with these marks.
const (
	// markFault replaces a part that cannot be used, and says why.
	markFault = "x-weir-fault"
	markOrder = "x-weir-order"
)

func faultIn(extensions map[string]any) error {
	if reason, _ := extensions[markFault].(string); reason != "" {
		return errors.New(reason)
	}
	return nil
}

func load(root *value.Object) (*openapi3.T, error) {
	version := "3.0.0"
	if strings.HasPrefix(value.Text(root.Get("openapi")), "3.1") {
		version = "3.1.0"
	}
	kept := root.Clone()
	for _, unused := range []string{"info", "tags", "security", "webhooks"} {
		kept.Delete(unused)
	}
	kept.Set("openapi", version)
	kept = tidier{root: kept}.tidy(kept, "", false).(*value.Object)
	if parsed, err := parse(kept); err == nil {
		return parsed, nil
	}
	isolateFaults(kept)
	return parse(kept)
}

// parse tidies once more, since a reference may lead into a part that is gone.
func parse(root *value.Object) (*openapi3.T, error) {
	loader := openapi3.NewLoader()
	loader.ReadFromURIFunc = func(*openapi3.Loader, *url.URL) ([]byte, error) {
		return nil, errors.New("references to other documents are not followed")
	}
	return loader.LoadFromData([]byte(value.JSON(tidier{root: root, quotes: true}.tidy(root, "", false))))
}

var (
	// Under these keys, the keys are names and not keywords.
	nameLists = []string{
		"paths", "schemas", "properties", "patternProperties", "dependentSchemas", "$defs", "definitions", "parameters", "requestBodies",
		"responses", "pathItems", "content", "encoding", "variables",
	}
	// kindUnder is the kind of component that each keyword may refer to.
	kindUnder = map[string]string{
		"schema": "schemas", "schemas": "schemas", "properties": "schemas", "items": "schemas", "additionalProperties": "schemas",
		"allOf": "schemas", "anyOf": "schemas", "oneOf": "schemas", "parameters": "parameters", "requestBody": "requestBodies", "responses": "responses",
	}
	literals = []string{"default", "enum", "const", markFault, markOrder}
	// A fault in one of these would cost an operation for nothing.
	unusedKeys = []string{"example", "examples", "externalDocs", "callbacks", "links", "headers", "discriminator", "xml", "securitySchemes", "not"}
)

type tidier struct {
	root *value.Object
	// quotes writes a schema's own values as JSON text, since the parser would make each number a float.
	quotes bool
}

func unquoted(literal any) any {
	text, _ := literal.(string)
	v, _ := value.ParseJSON([]byte(text))
	return v
}

// tidy copies a part without what no call needs, and with a mark for each reference that is not followed.
// It stands under a keyword, and is named if its own keys are names.
func (t tidier) tidy(part any, under string, named bool) any {
	if list, isList := part.([]any); isList {
		kept := []any{}
		for _, item := range list {
			if item != nil {
				kept = append(kept, t.tidy(item, under, false))
			}
		}
		return kept
	}
	object, isObject := part.(*value.Object)
	if !isObject {
		return part
	}
	if ref, refers := object.Get("$ref").(string); refers {
		if reason := whyNotFollowed(t.root, ref, kindUnder[under]); reason != "" {
			return value.ObjectOf(markFault, reason)
		}
	}
	if under == "parameters" && !named && object.Has("schema") && object.Has("content") {
		return value.ObjectOf(markFault, fmt.Sprintf("the parameter %.100q has both a schema and content", object.Text("name")))
	}
	kept := value.NewObject(object.Len())
	for key, v := range object.All() {
		switch {
		case named && v == nil:
			kept.Set(key, &value.Object{})
		case named:
			kept.Set(key, t.tidy(v, under, false))
		case under == "variables":
			kept.Set("default", value.Text(object.Get("default"))) // People write a port as a number.
		case t.quotes && key == "enum" && object.List(key) != nil:
			options := slices.Clone(object.List(key))
			for i, option := range options {
				options[i] = value.JSON(option)
			}
			kept.Set(key, options)
		case t.quotes && (key == "default" || key == "const"):
			kept.Set(key, value.JSON(v))
		case slices.Contains(literals, key):
			kept.Set(key, v)
		case v != nil && !slices.Contains(unusedKeys, key):
			kept.Set(key, t.tidy(v, key, slices.Contains(nameLists, key)))
		}
	}
	if properties := object.Object("properties"); properties.Len() > 1 && !named {
		order, _ := value.From(properties.Keys())
		kept.Set(markOrder, order)
	}
	return kept
}

const longestChain = 32

func whyNotFollowed(root *value.Object, ref, kind string) string {
	for range longestChain {
		if !strings.HasPrefix(ref, "#") {
			return fmt.Sprintf("it refers to %.200q, and references to other documents are not followed", ref)
		}
		target := at(root, ref)
		object, isObject := target.(*value.Object)
		if _, isBoolean := target.(bool); !isObject && !isBoolean {
			return fmt.Sprintf("it refers to %.200q, which the document does not have", ref)
		} else if steps := strings.Split(ref, "/"); kind != "" && len(steps) == 4 && steps[1] == "components" && steps[2] != kind {
			return fmt.Sprintf("it refers to %.200q, where one of the %s belongs", ref, kind)
		} else if object.Text("$ref") == "" {
			return ""
		}
		ref = object.Text("$ref")
	}
	return fmt.Sprintf("the reference %.200q leads only to itself", ref)
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// at returns the part that a local reference names, or nil.
func at(root *value.Object, ref string) (part any) {
	pointer, err := url.PathUnescape(ref)
	if err != nil || !strings.HasPrefix(pointer, "#/") {
		return nil
	}
	part = root
	for step := range strings.SplitSeq(pointer[2:], "/") {
		list, _ := part.([]any)
		if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(list) {
			part = list[i]
		} else {
			object, _ := part.(*value.Object)
			part = object.Get(pointerEscapes.Replace(step))
		}
	}
	return part
}

// isolateFaults marks each component and operation that the parser cannot read.
func isolateFaults(root *value.Object) {
	check := func(parts *value.Object, key, what string, into any) {
		if err := yaml.Unmarshal([]byte(value.JSON(parts.Get(key))), into); err != nil {
			parts.Set(key, value.ObjectOf(markFault, fmt.Sprintf("%s is not valid OpenAPI: %s", what, causeOf(err)), "operationId", parts.Object(key).Text("operationId")))
		}
	}
	for kind, empty := range map[string]func() any{
		"schemas":       func() any { return &openapi3.SchemaRef{} },
		"parameters":    func() any { return &openapi3.ParameterRef{} },
		"requestBodies": func() any { return &openapi3.RequestBodyRef{} },
		"responses":     func() any { return &openapi3.ResponseRef{} },
	} {
		components := root.Object("components").Object(kind)
		for _, name := range components.Keys() {
			check(components, name, fmt.Sprintf("the component %.100q", name), empty())
		}
	}
	paths := root.Object("paths")
	for _, path := range paths.Keys() {
		for _, method := range methods {
			if item := paths.Object(path); item.Has(method) {
				check(item, method, "it", &openapi3.Operation{})
			}
		}
		check(paths, path, "its path", &openapi3.PathItem{})
	}
}

var positions = regexp.MustCompile(`(failed to unmarshal data|yaml error|yaml|(construct|unmarshal) errors|line \d+(, column \d+)?):`)

// causeOf leaves out the parser's positions, which are those of the copy.
func causeOf(err error) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(positions.ReplaceAllString(err.Error(), "")), " "))
}
