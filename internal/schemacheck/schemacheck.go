// Package schemacheck checks workflow values against a JSON Schema.
package schemacheck

import (
	"errors"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/weirflow/weir/value"
)

// address has a path, or a relative reference would lead back to the schema itself.
const address = "weir:///schema"

// Schema is a compiled JSON Schema.
type Schema struct{ compiled *jsonschema.Schema }

// Compile follows no reference out of the schema, so it reads no file or URL.
func Compile(schema *value.Object) (*Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.AssertFormat()
	if err := compiler.AddResource(address, plain(schema.Clone())); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(address)
	if broken, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = errors.New(strings.Join(causes(broken.Err), "; "))
	}
	if err != nil {
		return nil, err
	}
	return &Schema{compiled}, nil
}

// Faults lists what is wrong with v, always in the same order.
func (s *Schema) Faults(v any) []string {
	if err := s.compiled.Validate(plain(v)); err != nil {
		return slices.Sorted(slices.Values(causes(err)))
	}
	return nil
}

// causes lists the innermost complaints, without the schema's made-up address.
func causes(err error) (innermost []string) {
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok || len(failure.Causes) == 0 {
		return []string{strings.TrimPrefix(err.Error(), "at '': ")}
	}
	for _, cause := range failure.Causes {
		innermost = append(innermost, causes(cause)...)
	}
	return innermost
}

// plain turns ordered objects into the maps that the validator takes.
func plain(v any) any {
	switch v := v.(type) {
	case *value.Object:
		members := make(map[string]any, v.Len())
		for key, member := range v.All() {
			members[key] = plain(member)
		}
		return members
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = plain(item)
		}
		return items
	}
	return v
}
