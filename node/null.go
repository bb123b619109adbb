package node

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/weirflow/weir/value"
)

// nullNumbers knows the parameters with numbers that Go cannot make null. A null beats
// a default (CFG-7), but read as 0 it would pass under the minimum, and lift many a limit.
type nullNumbers struct {
	defaults *value.Object
	lists    []string
}

func (l *layout) nullNumbers(t reflect.Type) nullNumbers {
	isNumber := func(t reflect.Type) bool { return t.ConvertibleTo(reflect.TypeFor[float64]()) }
	found := nullNumbers{defaults: &value.Object{}}
	for _, f := range l.fields {
		field := t.FieldByIndex(f.index).Type
		if n, _ := value.Number(f.schema.Get("default")); n != 0 && isNumber(field) {
			found.defaults.Set(f.name, f.schema.Get("default"))
		} else if field.Kind() == reflect.Slice && isNumber(field.Elem()) {
			found.lists = append(found.lists, f.name)
		}
	}
	return found
}

// forNulls returns the parameters with those defaults in place of nulls. In a run, it warns of each null.
func (d nullNumbers) forNulls(ctx context.Context, params *value.Object) *value.Object {
	warn := func(format string, args ...any) {
		if JobFrom(ctx).Recorder != nil {
			Warn(ctx, fmt.Sprintf(format, args...))
		}
	}
	for name, preset := range d.defaults.All() {
		if v, given := params.Lookup(name); given && v == nil {
			params = params.Clone()
			params.Set(name, preset)
			warn("The parameter %q is null, which is no number, so %s is used.", name, value.JSON(preset))
		}
	}
	for _, name := range d.lists {
		if slices.Contains(params.List(name), nil) {
			warn("The list %q holds a null, which is no number, so 0 is used.", name)
		}
	}
	return params
}
