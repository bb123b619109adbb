package nodes_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weirflow/weir/internal/graph/constraint"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/node/nodetest"
	"github.com/weirflow/weir/value"
)

const oddValues = `[null, true, 0, -1, 2, 0.5, 1e308, 9223372036854775807, -9223372036854775808,
	"", " ", "\n", "\"", "é", "a", "1", "-2", "$..*", "#\n=\n---", "a,b\n1", "<a>", "{{ item }}", "{{ item.a }}",
	[], [null], [1, 0], [1e308, 1e308], ["a", []], [{}], [{"a": 1}, {"a": "x", "b": null}],
	[{"key": "{{ item.a }}"}], [{"left": "{{ item }}"}], [{"name": "n", "function": "max", "of": "{{ item }}"}],
	{}, {"a": "{{ item }}"}, {"_source": "", "_each": []}, {"data": [{"a": 1}], "index": [1, 2]},
	{"data": {"a": [1], "b": 2}, "columns": ["a", "b"]}, {"data": [{"a": null}, {}], "columns": ["a"]}]`

// A node may refuse any of these calls. A panic, or an output that is no JSON, is its own fault.
func TestNoOddInputBreaksADataNode(t *testing.T) {
	parsed, err := value.ParseJSON([]byte(oddValues))
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range nodes.All() {
		if p.Has(node.Waits) || p.Has(node.RunsWorkflows) || !slices.Contains([]string{"data", "lists", "processing", "prompts", "tools"}, p.Description().Category) {
			continue
		}
		t.Run(typeID(p), func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for range 60 {
				settings := oddSettings(p, parsed.([]any), random)
				if err := nodetest.Run(t, p, nodetest.Call{Settings: settings}).Err; err != nil &&
					(err.Code == "invalid_output" || err.Code == "node_panicked") {
					t.Fatalf("%v with %v", err, settings)
				}
			}
		})
	}
}

func oddSettings(p *node.Processor, values []any, random *rand.Rand) map[string]any {
	settings := map[string]any{}
	for name, property := range p.Parameters().Object("properties").All() {
		schema := property.(*value.Object)
		fitting := slices.DeleteFunc(slices.Concat(values, schema.List("enum")), func(v any) bool { return constraint.Parameter(schema, v) != nil })
		if schema.Get("configurable") == true && random.IntN(4) > 0 {
			settings[name] = fitting[random.IntN(len(fitting))]
		}
	}
	return settings
}
