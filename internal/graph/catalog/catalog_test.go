package catalog_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/lanes"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func object(t *testing.T, text string) *value.Object {
	t.Helper()
	return graphtest.Parse(t, text).(*value.Object)
}

func typed[In any](id string, contracts ...node.Contract) *node.Processor {
	return node.New(id, func(context.Context, In) (struct{}, error) { return struct{}{}, nil }, contracts...)
}

func catalogOf(t *testing.T, processors ...*node.Processor) *catalog.Catalog {
	t.Helper()
	c, err := catalog.New(processors...)
	graphtest.Must(t, err)
	return c
}

func TestOnlyEnabledTypesAreOffered(t *testing.T) {
	testkit.Covers(t, "SCH-26", "SCH-24")
	c := graphtest.Case{Processors: map[string]graphtest.Processor{
		"a":      {Type: object(t, "{category: y, label: Alpha}")},
		"b":      {Type: object(t, "{category: x, label: Zulu}")},
		"c":      {Type: object(t, "{category: x, label: Mike}")},
		"off":    {Type: object(t, "{enabled: false}")},
		"paused": {Type: object(t, "{status: false}")},
		"orphan": {Type: object(t, "{executor_plugin: absent}")},
	}}
	graphtest.Same(t, "ids", pick(c.Catalog(t).Entries(), "*", "id"), []string{"c", "b", "a"})
}

func TestEnrich(t *testing.T) {
	testkit.Covers(t, "SCH-23", "SCH-25", "SCH-28")
	c := catalogOf(t, typed[struct{}]("t"))
	const text = "{id: n, type: old, position: {x: 1}, data: {label: N, config: {maxRetries: 0, instanceTitle: null}, metadata: {node_type_id: t, executor_plugin: other, stale: 1}}}"
	stored := object(t, text)
	enriched := c.Enrich(stored)
	graphtest.Same(t, "open groups", pick(enriched, "data", "metadata", "uiSchema", "elements", "*", "defaultOpen"), []bool{false, true, false})

	metadata, entry := enriched.Object("data").Object("metadata"), c.Entry(c.Type("t"))
	entry.Set("uiSchema", metadata.Get("uiSchema"))
	want := object(t, text)
	want.Set("type", "universalNode")
	want.Object("data").Set("metadata", entry)
	graphtest.Same(t, "enriched", enriched, want)
	graphtest.Same(t, "enriched twice", c.Enrich(enriched), want)
	graphtest.Same(t, "the stored node", stored, object(t, text))
}

func TestANodeWithNoEntryIsLeftAsItIs(t *testing.T) {
	testkit.Covers(t, "SCH-24", "SCH-25")
	c, err := catalogOf(t, typed[struct{}]("t")).With(object(t, "{id: orphan, executor_plugin: absent}"))
	graphtest.Must(t, err)
	for _, text := range []string{
		"{id: n}", "{type: t}", "{data: 5}", "{data: {metadata: {id: t}}}", "{data: {metadata: {node_type_id: gone}}}", "{data: {metadata: {node_type_id: orphan}}}",
	} {
		graphtest.Same(t, text, c.Enrich(object(t, text)), object(t, text))
	}
}

func TestConfigEdit(t *testing.T) {
	testkit.Covers(t, "SCH-22")
	c := catalogOf(t, typed[struct{}]("a"), typed[struct{}]("b", node.ConfigEdit{PageURL: "/p"}), typed[struct{}]("c", node.ConfigEdit{SchemaURL: "/s"}))
	graphtest.Same(t, "configEdit", pick(c.Entries(), "*", "configEdit"),
		graphtest.Parse(t, "[absent, {externalEditLink: {url: /p}}, {dynamicSchema: {url: /s}}]"))
}

func TestADynamicPortsLaneIsPickedFromThoseShipped(t *testing.T) {
	testkit.Covers(t, "DYN-2", "SCH-36", "SCH-37", "SCH-38")
	type in struct {
		Inputs  []node.Port `json:"dynamicInputs"`
		Outputs []node.Port `json:"dynamicOutputs"`
	}
	c := catalogOf(t, typed[in]("t", node.Shape{ID: "order"}))
	item := pick(c.Entry(c.Type("t")), "configSchema", "properties", "dynamicInputs", "items")
	var want []string
	for _, lane := range c.Lanes().Lanes {
		if !slices.Contains([]string{"trigger", "tool", "any", "order"}, lane.ID) {
			want = append(want, lane.ID)
		}
	}
	graphtest.Same(t, "required", pick(item, "required"), []string{"name", "label", "dataType"})
	graphtest.Same(t, "lanes", pick(item, "properties", "dataType", "enum"), want)
	graphtest.Same(t, "default", pick(item, "properties", "dataType", "default"), "mixed")
	graphtest.Same(t, "an output", pick(c.Entry(c.Type("t")), "configSchema", "properties", "dynamicOutputs", "items"), item)
}

func TestAPortMayWearAnyServedLane(t *testing.T) {
	testkit.Covers(t, "SCH-41", "SCH-42", "SCH-44", "SCH-46", "SCH-10", "SCH-10.a", "SCH-36")
	type in struct {
		Coded   *value.Object `lane:"order"`
		Shaped  *value.Object `lane:"invoice"`
		Overlay string        `lane:"isbn"`
	}
	c := catalogOf(t, typed[in]("t", node.IsStart, node.Shape{ID: "order", Label: "From code", Schema: object(t, "{type: object}")}))
	site := c.WithLanes([]lanes.Shape{{ID: "invoice"}, {ID: "order", Label: "From the site"}}, lanes.Config{Lanes: []lanes.Lane{{ID: "isbn"}}})
	inputs := func(c *catalog.Catalog, key string) any { return pick(c.Entry(c.Type("t")), "inputs", "*", key) }
	order := func(c *catalog.Catalog, key string) any {
		return pick(value.ObjectOf("config", c.Lanes()), "config", "dataTypes", "order", key)
	}
	graphtest.Same(t, "without the site's", inputs(c, "dataType"), []string{"order", "json", "string"})
	graphtest.Same(t, "with them", inputs(site, "dataType"), []string{"order", "invoice", "isbn"})
	graphtest.Same(t, "schemas on ports", inputs(c, "schema"), []string{"absent", "absent", "absent"})
	graphtest.Same(t, "the shape in code", order(c, "schema"), object(t, "{type: object}"))
	graphtest.Same(t, "the site's shape", []any{order(site, "name"), order(site, "schema")}, []string{"From the site", "absent"})
}

func TestALaneIsNoSchemaType(t *testing.T) {
	testkit.Covers(t, "SCH-9", "SCH-34", "SCH-37")
	for _, declared := range []string{"json", "trigger", "tool", "mixed", "any", "float", "messages", "[string, float]", "[json, string]"} {
		schema := object(t, "{properties: {p: {type: "+declared+"}}}")
		for _, p := range []*node.Processor{node.NewUntyped("t", schema, nil, nil), node.NewUntyped("t", nil, schema, nil)} {
			if _, err := catalog.New(p); err == nil || !strings.Contains(err.Error(), "JSON Schema does not know") {
				t.Errorf("%s: %v", declared, err)
			}
		}
	}
}

func TestAControlPortHasALaneAndNoType(t *testing.T) {
	testkit.Covers(t, "SCH-32", "SCH-37", "SCH-38", "SCH-42")
	kind := catalogOf(t, typed[struct{}]("t", node.TakesTools, node.Description{Tool: true})).Type("t")
	var got []any
	for _, p := range slices.Concat(kind.Inputs, kind.Outputs) {
		got = append(got, []any{p.Name, p.Schema.Get("x-data-type"), p.Schema.Get("type")})
	}
	graphtest.Same(t, "name, lane and type", got, graphtest.Parse(t,
		"[[loop_back, trigger, null], [trigger, trigger, null], [tool, tool, null], [trigger, trigger, null], [tool, tool, null], [error, error, object]]"))
}

func TestContradictionsAreRefusedByName(t *testing.T) {
	testkit.Covers(t, "SCH-44")
	type none = struct{}
	for says, p := range map[string]*node.Processor{
		"already registered": typed[none]("other:first"),
		"no id":              typed[none]("prefix:"),
		"not a struct":       typed[int]("t"),
		`"ask" or "skip"`:    typed[none]("t", node.Description{Confirmation: "always"}),
		"__iterator__":       typed[none]("t", node.IteratesCollection),
		"is reserved":        typed[none]("t", node.Shape{ID: "mixed"}),
		"UsesState": typed[struct {
			State any `json:"__state__"`
		}]("t"),
		"ResolvesFlowTags": typed[struct {
			URL string `tags:"url"`
		}]("t"),
		"has a default that": typed[struct {
			Mode string `enum:"a,b" default:"c"`
		}]("t"),
	} {
		if _, err := catalog.New(typed[none]("first"), p); err == nil || !strings.Contains(err.Error(), says) || !strings.Contains(err.Error(), p.ID()) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestAnImportedTypeReplacesABuiltInOneInTheCopyAlone(t *testing.T) {
	c := catalogOf(t, typed[struct{}]("p:t"))
	extended, err := c.With(object(t, "{id: t, label: Mine, executor_plugin: 'p:t'}"))
	graphtest.Must(t, err)
	graphtest.Same(t, "labels", []string{c.Type("t").Label, extended.Type("t").Label}, []string{"t", "Mine"})
	if _, err := c.With(object(t, "{id: t}")); err == nil {
		t.Error("a type with no processor's id was taken")
	}
}
