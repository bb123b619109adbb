package lanes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/graph/lanes"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/value"
)

func find(t *testing.T, c *lanes.Config, id string) lanes.Lane {
	t.Helper()
	matches := slices.DeleteFunc(slices.Clone(c.Lanes), func(l lanes.Lane) bool { return l.ID != id })
	if len(matches) != 1 {
		t.Fatalf("there are %d lanes called %s", len(matches), id)
	}
	return matches[0]
}

// wantRules takes pairs such as "a>b", which has a rule, and "a!b", which has none.
func wantRules(t *testing.T, c *lanes.Config, pairs string) {
	t.Helper()
	for pair := range strings.FieldsSeq(pairs) {
		from, to, _ := strings.Cut(strings.Replace(pair, "!", ">", 1), ">")
		rules := slices.DeleteFunc(slices.Clone(c.Rules), func(r lanes.Rule) bool { return r.From != from || r.To != to })
		if want := strings.Count(pair, ">"); len(rules) != want {
			t.Errorf("%s: there are %d such rules", pair, len(rules))
		}
	}
}

func overlay(t *testing.T, text string) (lanes.Config, error) {
	t.Helper()
	return lanes.ReadOverlay(graphtest.Parse(t, text).(*value.Object))
}

func TestEveryDerivedLaneIsServed(t *testing.T) {
	testkit.Covers(t, "SCH-10", "SCH-35", "SCH-36")
	c := lanes.Compose(nil, lanes.Config{})
	for _, word := range []any{"string", "number", "integer", "boolean", "array", "object", "null", nil} {
		find(t, c, lanes.OfType(word))
	}
	for _, r := range c.Rules {
		find(t, c, r.From)
		find(t, c, r.To)
	}
	graphtest.Same(t, "lanes as types", []string{lanes.OfType("tool"), lanes.OfType("json"), c.Default}, []string{"mixed", "mixed", "mixed"})
	graphtest.Same(t, "keys", value.ObjectOf("c", c).Object("c").Keys(), []string{"version", "defaultDataType", "dataTypes", "compatibilityRules"})
	const ids = "trigger mixed string number boolean array string[] number[] boolean[] json[] file[] image[] json messages error " +
		"file image audio video tool url email date datetime time any"
	for id := range strings.FieldsSeq(ids) {
		find(t, c, id)
	}
}

func TestTheSinks(t *testing.T) {
	testkit.Covers(t, "SCH-37", "SCH-38", "SCH-39")
	c := lanes.Compose(nil, lanes.Config{})
	var disabled []string
	for _, l := range c.Lanes {
		if !*l.Enabled {
			disabled = append(disabled, l.ID)
		} else if l.ID != "mixed" {
			wantRules(t, c, strings.ReplaceAll("@>mixed mixed>@ @>trigger trigger!@ @>any any>@ @!tool tool!@", "@", l.ID))
		}
	}
	wantRules(t, c, "tool!mixed mixed!tool tool!trigger tool!any any!tool messages>array messages>json array!messages json!messages string!number")
	wantRules(t, c, "mixed>trigger any>trigger mixed>any any>mixed trigger!tool")
	graphtest.Same(t, "disabled", disabled, []string{"trigger", "tool", "any"})
	if about := find(t, c, "any").Description; !strings.Contains(about, "Deprecated") {
		t.Error(about)
	}
}

func TestShapes(t *testing.T) {
	testkit.Covers(t, "SCH-42", "SCH-43", "SCH-46", "SCH-39")
	schema := value.ObjectOf("type", "object")
	c := lanes.Compose([]lanes.Shape{
		{ID: "order", Schema: schema, WidensTo: []lanes.Widening{{Lane: "quote", Reason: "It has all of a quote's fields."}}},
		{ID: "twin", Schema: schema},
		{ID: "quote", Schema: &value.Object{}},
	}, lanes.Config{})
	wantRules(t, c, "order>json json!order order>mixed order>trigger order!order order!twin order>quote quote!order error>json json!error")
	wantRules(t, c, "mixed>order order>any any>order twin>json twin!order twin!quote order!tool tool!order order!array trigger!order")
	graphtest.Same(t, "an error's fields", find(t, c, "error").Schema.Get("required"), []string{"message", "code", "node_id", "retryable"})
	graphtest.Same(t, "a message's fields", find(t, c, "messages").Schema.Object("items").Get("required"), []string{"role", "content"})
	if plain := value.ObjectOf("l", find(t, c, "string")).Object("l"); plain.Has("schema") {
		t.Errorf("a lane with no shape is served as %s", plain)
	}
	for id, want := range map[string]any{"order": "object", "error": "object", "messages": "array"} {
		graphtest.Same(t, id, find(t, c, id).Schema.Get("type"), want)
	}
	if served := value.ObjectOf("l", find(t, c, "quote")).Object("l"); served.Has("schema") {
		t.Errorf("a shape that promises nothing is served as %s", served)
	}
	if err := (lanes.Shape{ID: "a", WidensTo: []lanes.Widening{{Lane: "b"}}}).Check(); err == nil {
		t.Error("a widening with no reason may be saved")
	}
}

func TestAShapeRefinesAnyLaneButFour(t *testing.T) {
	testkit.Covers(t, "SCH-44")
	plain, refinement := lanes.Compose(nil, lanes.Config{}), lanes.Shape{ID: "messages", Label: "Chat"}
	graphtest.Must(t, refinement.Check())
	c := lanes.Compose([]lanes.Shape{refinement}, lanes.Config{})
	if l := find(t, c, "messages"); l.Name != "Chat" || l.Schema != nil || l.Description != "" {
		t.Errorf("the whole lane should be replaced: %+v", l)
	}
	graphtest.Same(t, "rules", c.Rules, plain.Rules)
	for _, id := range []string{"trigger", "tool", "mixed", "any"} {
		reserved := lanes.Shape{ID: id, Label: "Mine"}
		graphtest.Same(t, id, lanes.Compose([]lanes.Shape{reserved}, lanes.Config{}), plain)
		graphtest.Same(t, "the shape after "+id, lanes.Compose([]lanes.Shape{reserved, refinement}, lanes.Config{}), c)
		if reserved.Check() == nil {
			t.Errorf("a shape called %s may be saved", id)
		}
	}
}

func TestAnOverlayAddsAndReplacesButNeverRemoves(t *testing.T) {
	testkit.Covers(t, "SCH-10.a", "SCH-46")
	site, err := overlay(t, `
defaultDataType: string
dataTypes: [{id: isbn, name: ISBN, color: red}, {id: error, name: Fault, color: black}]
compatibilityRules: [{from: isbn, to: string}, {from: messages, to: array, description: Ours}]`)
	graphtest.Must(t, err)
	c, plain := lanes.Compose(nil, site), lanes.Compose(nil, lanes.Config{})
	graphtest.Same(t, "first lanes", c.Lanes[:2], site.Lanes)
	graphtest.Same(t, "other lanes", c.Lanes[2:], slices.DeleteFunc(plain.Lanes, func(l lanes.Lane) bool { return l.ID == "error" }))
	graphtest.Same(t, "first rules", c.Rules[:2], site.Rules)
	graphtest.Same(t, "the rest", []any{len(c.Rules), c.Default, c.Version}, []any{len(plain.Rules) + 1, "string", plain.Version})
	wantRules(t, c, "messages>array error>json")
}

func TestAnOverlayHasTheLastWord(t *testing.T) {
	testkit.Covers(t, "SCH-10.a", "SCH-41", "SCH-46")
	site, err := overlay(t, "version: 2.0.0\ndataTypes: [{id: order, name: Ours, color: red}]")
	graphtest.Must(t, err)
	c := lanes.Compose([]lanes.Shape{{ID: "order", Label: "Shaped", Schema: value.ObjectOf("type", "object")}, {ID: "url", Label: "Link"}}, site)
	graphtest.Same(t, "over a shape", find(t, c, "order"), site.Lanes[0])
	graphtest.Same(t, "the rest", []string{find(t, c, "url").Name, c.Version, c.Default}, []string{"Link", "2.0.0", "mixed"})
	wantRules(t, c, "order>json order>mixed")
}

func TestAMalformedOverlayIsRefused(t *testing.T) {
	testkit.Covers(t, "SCH-45")
	for text, says := range map[string]string{
		"datatypes: []":                                    "datatypes",
		"dataTypes: [{id: a, enabled: 1}]":                 "enabled",
		"dataTypes: [{id: a, name: A}]":                    `"color"`,
		"compatibilityRules: [{from: a}]":                  `"to"`,
		"compatibilityRules: [{to: a}]":                    `"from"`,
		"compatibilityRules: [{from: a, to: b, both: 1}]":  "both",
		"dataTypes: [{id: a, color: red}]":                 `"name"`,
		"dataTypes: [{name: A, color: red}]":               `"id"`,
		"dataTypes: {id: a}":                               "dataTypes",
		"defaultDataType: [a]":                             "defaultDataType",
		"dataTypes: [&a {id: a, name: A, color: red}, *a]": "twice",
	} {
		if _, err := overlay(t, text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %s", text, err, says)
		}
	}
}
