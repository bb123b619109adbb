package catalog_test

import (
	"testing"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func TestTypesFollowAProcessorThatIsAddedOrReplaced(t *testing.T) {
	version := func(port string) *node.Processor {
		return node.NewUntyped("site:child", nil, value.ObjectOf("properties", value.ObjectOf(port, &value.Object{})), nil)
	}
	c, err := catalog.New()
	graphtest.Must(t, err)
	c, err = c.With(value.ObjectOf("id", "alias", "executor_plugin", "site:child"))
	graphtest.Must(t, err)
	first, err := c.WithProcessors(version("one"))
	graphtest.Must(t, err)
	second, err := first.WithProcessors(version("two"))
	graphtest.Must(t, err)
	for _, id := range []string{"alias", "child"} {
		if first.Type(id).Outputs[0].Name != "one" || second.Type(id).Outputs[0].Name != "two" {
			t.Errorf("%s has %v, and then %v", id, first.Type(id).Outputs.Names(), second.Type(id).Outputs.Names())
		}
	}
	if c.Type("alias").Processor != nil || c.Type("child") != nil {
		t.Error("the earlier catalogue has changed")
	}

	stored, err := first.With(value.ObjectOf("id", "child", "label", "Mine", "executor_plugin", "site:child"))
	graphtest.Must(t, err)
	stored, err = stored.WithProcessors(version("two"))
	if kept := stored.Type("child"); err != nil || kept.Label != "Mine" || kept.Outputs[0].Name != "two" {
		t.Errorf("the stored type is %q with %v: %v", kept.Label, kept.Outputs.Names(), err)
	}
	if _, err := first.WithProcessors(node.NewUntyped("other:child", nil, nil, nil)); err == nil {
		t.Error("another processor took the type's id")
	}
}
