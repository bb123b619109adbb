package catalog_test

import (
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/value"
)

// entryCase describes the entries of its processors' types, by id.
type entryCase struct {
	graphtest.Case
	// Serves maps paths, as [pick] reads them, to what is there.
	Serves *value.Object `json:"serves"`
}

func TestEntries(t *testing.T) {
	graphtest.Run(t, func(c *entryCase, t *testing.T) {
		built, entries := c.Catalog(t), &value.Object{}
		for _, id := range built.IDs() {
			entries.Set(id, built.Entry(built.Type(id)))
		}
		if c.Serves.Len() == 0 {
			t.Fatal("the case expects nothing")
		}
		for path, want := range c.Serves.All() {
			graphtest.Same(t, path, pick(entries, strings.Split(path, ".")...), want)
		}
	})
}

// pick follows keys, and the ids of a list's items. "*" is each item of a list,
// and "keys" lists an object's. What is not there reads as "absent".
func pick(v any, path ...string) any {
	if len(path) == 0 {
		return v
	}
	object, _ := v.(*value.Object)
	if member, ok := object.Lookup(path[0]); ok {
		return pick(member, path[1:]...)
	} else if object != nil && path[0] == "keys" {
		return object.Keys()
	}
	list, _ := v.([]any)
	each := []any{}
	for _, item := range list {
		if pick(item, "id") == path[0] {
			return pick(item, path[1:]...)
		}
		each = append(each, pick(item, path[1:]...))
	}
	if list != nil && path[0] == "*" {
		return each
	}
	return "absent"
}
