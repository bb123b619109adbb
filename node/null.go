package node

import (
	"context"
	"fmt"
	"reflect"

	"github.com/weirflow/weir/value"
)

// numberDefaults holds, by name, the defaults of the numbers that Go cannot make
// null. A null beats a default (CFG-7), but read as 0 it would pass under the
// minimum, and lift many a limit.
type numberDefaults struct{ byName *value.Object }

func (l *layout) numberDefaults(t reflect.Type) numberDefaults {
	byName := &value.Object{}
	for _, f := range l.fields {
		if n, _ := value.Number(f.schema.Get("default")); n != 0 && reflect.Zero(t.FieldByIndex(f.index).Type).CanConvert(reflect.TypeFor[float64]()) {
			byName.Set(f.name, f.schema.Get("default"))
		}
	}
	return numberDefaults{byName}
}

// forNulls returns the parameters with those defaults in place of nulls. In a run, it warns of each.
func (d numberDefaults) forNulls(ctx context.Context, params *value.Object) *value.Object {
	for name, preset := range d.byName.All() {
		if v, given := params.Lookup(name); !given || v != nil {
			continue
		}
		params = params.Clone()
		if params.Set(name, preset); JobFrom(ctx).Recorder != nil {
			Warn(ctx, fmt.Sprintf("The parameter %q is null, which is no number, so %s is used.", name, value.JSON(preset)))
		}
	}
	return params
}
