package question

import (
	"fmt"
	"strings"

	"github.com/weirflow/weir/internal/schemacheck"
	"github.com/weirflow/weir/value"
)

func compileForm(schema *value.Object) (*schemacheck.Schema, error) {
	compiled, err := schemacheck.Compile(schema)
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
	if faults := compiled.Faults(answer); faults != nil {
		return invalid("does not fit the form: %s", strings.Join(faults, "; "))
	}
	return nil
}
