package value

import (
	"fmt"
	"iter"
	"slices"
)

// indexFrom is the size at which a map finds a key faster than a scan does.
const indexFrom = 16

// Object is a JSON object that remembers the order of its keys. The zero value
// is empty and ready to use, and a nil *Object reads as an empty one.
type Object struct {
	members []member
	index   map[string]int
}

type member struct {
	key   string
	value any
}

// NewObject returns an empty object with room for size keys.
func NewObject(size int) *Object {
	return &Object{members: make([]member, 0, size)}
}

// ObjectOf builds an object from alternating keys and Go values, converted as
// by [From]. It is meant for literals, and panics on a pair that it cannot use.
func ObjectOf(pairs ...any) *Object {
	o := NewObject(len(pairs) / 2)
	for pair := range slices.Chunk(pairs, 2) {
		key, ok := pair[0].(string)
		if !ok || len(pair) != 2 {
			panic(fmt.Sprintf("value.ObjectOf: %v is not a key followed by a value", pair))
		}
		v, err := From(pair[1])
		if err != nil {
			panic(fmt.Sprintf("value.ObjectOf: key %q: %v", key, err))
		}
		o.Set(key, v)
	}
	return o
}

// Len returns the number of keys.
func (o *Object) Len() int {
	if o == nil {
		return 0
	}
	return len(o.members)
}

func (o *Object) find(key string) int {
	if o == nil {
		return -1
	}
	if o.index != nil {
		if i, ok := o.index[key]; ok {
			return i
		}
		return -1
	}
	for i := range o.members {
		if o.members[i].key == key {
			return i
		}
	}
	return -1
}

// Lookup returns the value under key, and whether the key is present.
func (o *Object) Lookup(key string) (any, bool) {
	if i := o.find(key); i >= 0 {
		return o.members[i].value, true
	}
	return nil, false
}

// Has reports whether key is present, even if it holds nil.
func (o *Object) Has(key string) bool { return o.find(key) >= 0 }

// Get returns the value under key, or nil.
func (o *Object) Get(key string) any {
	v, _ := o.Lookup(key)
	return v
}

// Text returns the string under key, or "" if there is no string.
func (o *Object) Text(key string) string {
	s, _ := o.Get(key).(string)
	return s
}

// List returns the list under key, or nil if there is no list.
func (o *Object) List(key string) []any {
	list, _ := o.Get(key).([]any)
	return list
}

// Object returns the object under key, or nil if there is no object.
func (o *Object) Object(key string) *Object {
	inner, _ := o.Get(key).(*Object)
	return inner
}

// Set stores v under key. A new key goes last and a known one keeps its place.
func (o *Object) Set(key string, v any) {
	if i := o.find(key); i >= 0 {
		o.members[i].value = v
		return
	}
	o.members = append(o.members, member{key, v})
	if o.index != nil {
		o.index[key] = len(o.members) - 1
	} else {
		o.reindex()
	}
}

// Delete removes key, if it is present.
func (o *Object) Delete(key string) {
	if i := o.find(key); i >= 0 {
		o.members = slices.Delete(o.members, i, i+1)
		o.reindex()
	}
}

func (o *Object) reindex() {
	o.index = nil
	if len(o.members) < indexFrom {
		return
	}
	o.index = make(map[string]int, cap(o.members))
	for i, m := range o.members {
		o.index[m.key] = i
	}
}

// At returns the key and the value in position i, which must be below [Object.Len].
func (o *Object) At(i int) (key string, v any) { return o.members[i].key, o.members[i].value }

// Keys returns the keys in order.
func (o *Object) Keys() []string {
	keys := make([]string, 0, o.Len())
	for key := range o.All() {
		keys = append(keys, key)
	}
	return keys
}

// Values returns the values in the order of their keys.
func (o *Object) Values() []any {
	values := make([]any, 0, o.Len())
	for _, v := range o.All() {
		values = append(values, v)
	}
	return values
}

// All yields the keys and their values in order.
func (o *Object) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for i := range o.Len() {
			if !yield(o.members[i].key, o.members[i].value) {
				return
			}
		}
	}
}

// Clone returns a copy whose own keys may be changed. The values are shared.
func (o *Object) Clone() *Object {
	if o == nil {
		return &Object{}
	}
	c := &Object{members: slices.Clone(o.members)}
	c.reindex()
	return c
}

// String returns the object as JSON.
func (o *Object) String() string { return JSON(o) }

// MarshalJSON writes the keys in order.
func (o *Object) MarshalJSON() ([]byte, error) { return AppendJSON(nil, o), nil }

// UnmarshalJSON replaces the object's content with that of a JSON object.
func (o *Object) UnmarshalJSON(data []byte) error {
	v, err := ParseJSON(data)
	if err != nil || v == nil {
		return err
	}
	parsed, ok := v.(*Object)
	if !ok {
		return fmt.Errorf("expected an object, found %s", TypeOf(v))
	}
	*o = *parsed
	return nil
}
