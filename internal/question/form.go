package question

import (
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/weirflow/weir/value"
)

const formURL = "weir:form"

// compileForm follows no reference out of the schema, so it reads no file or URL.
func compileForm(schema *value.Object) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.AssertFormat()
	if err := compiler.AddResource(formURL, plain(schema.Clone())); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(formURL)
	if broken, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = errors.New(causes(broken.Err))
	}
	if err != nil {
		return nil, fmt.Errorf("its schema is not valid: %w", err)
	}
	return compiled, nil
}

func checkForm(schema *value.Object, answer any) error {
	compiled, err := compileForm(schema)
	if err != nil {
		return err
	}
	if _, ok := answer.(*value.Object); !ok {
		return invalid("must be an object")
	}
	if err := compiled.Validate(plain(answer)); err != nil {
		return invalid("does not fit the form: %s", causes(err))
	}
	return nil
}

// causes lists the innermost complaints, without the schema's made-up address.
func causes(err error) string {
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok || len(failure.Causes) == 0 {
		return strings.TrimPrefix(err.Error(), "at '': ")
	}
	each := make([]string, len(failure.Causes))
	for i, cause := range failure.Causes {
		each[i] = causes(cause)
	}
	return strings.Join(each, "; ")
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
