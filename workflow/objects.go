package workflow

import (
	"slices"

	"github.com/weirflow/weir/value"
)

// These helpers build objects. They treat nil as empty, and change none that
// they are given.

// without returns o less some keys, or nil if nothing is left.
func without(o *value.Object, keys ...string) *value.Object {
	rest := &value.Object{}
	for key, v := range o.All() {
		if !slices.Contains(keys, key) {
			rest.Set(key, v)
		}
	}
	if rest.Len() == 0 {
		return nil
	}
	return rest
}

// with returns o with key set to v.
func with(o *value.Object, key string, v any) *value.Object {
	o = o.Clone()
	o.Set(key, v)
	return o
}

// withInner returns o with key set to inner, or with no key if inner is hollow.
func withInner(o *value.Object, key string, inner any) *value.Object {
	if isHollow(inner) {
		return without(o, key)
	}
	return with(o, key, inner)
}

// filled returns o with the members of extra that it lacks, at every depth.
func filled(o, extra *value.Object) *value.Object {
	o = o.Clone()
	for key, v := range extra.All() {
		if !o.Has(key) {
			o.Set(key, v)
		} else if inner := o.Object(key); inner != nil {
			o.Set(key, filled(inner, extra.Object(key)))
		}
	}
	return o
}

// object pairs keys with values, and leaves out those that are "" or hollow.
func object(pairs ...any) *value.Object {
	o := value.NewObject(len(pairs) / 2)
	for pair := range slices.Chunk(pairs, 2) {
		if key, _ := pair[0].(string); pair[1] != "" && !isHollow(pair[1]) {
			o.Set(key, pair[1])
		}
	}
	return o
}
