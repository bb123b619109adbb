package nodes_test

import (
	"testing"

	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/value"
)

func TestEveryNodeIsWellDeclared(t *testing.T) {
	seen := map[string]bool{}
	for _, p := range nodes.All() {
		if err := p.Err(); err != nil {
			t.Fatalf("%s: %v", p.ID(), err)
		}
		if seen[p.ID()] {
			t.Errorf("%s is listed twice", p.ID())
		}
		seen[p.ID()] = true
		if d := p.Description(); d.Label == "" || d.Summary == "" || d.Category == "" || d.Icon == "" {
			t.Errorf("%s lacks a label, a summary, a category or an icon: %+v", p.ID(), d)
		}
		for _, schema := range []*value.Object{p.Parameters(), p.Outputs()} {
			for name, port := range schema.Object("properties").All() {
				if name[0] != '_' && port.(*value.Object).Text("description") == "" {
					t.Errorf("%s.%s has no description", p.ID(), name)
				}
			}
		}
	}
}
