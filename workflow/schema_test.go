package workflow_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// shortSchema returns a function that checks YAML against short.schema.json.
func shortSchema(t *testing.T) func(text string) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile("short.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		v, err := jsonschema.UnmarshalJSON(strings.NewReader(value.JSON(tree(t, text))))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(v)
	}
}

// mutants returns v with each of its parts in turn replaced, removed or joined
// by an unknown key.
func mutants(v any) []any {
	all := []any{nil, true, false, int64(0), int64(3), 1.5, "", "word", "a.b", "a.b -> c.d", "a.b -> c.d -> e.f",
		[]any{}, []any{"word"}, &value.Object{}, value.ObjectOf("key", "word")}
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			for _, mutant := range mutants(item) {
				changed := append([]any{}, v...)
				changed[i] = mutant
				all = append(all, changed)
			}
		}
	case *value.Object:
		change := func(edit func(*value.Object)) {
			changed := v.Clone()
			edit(changed)
			all = append(all, changed)
		}
		change(func(o *value.Object) { o.Set("unknown", "word") })
		for key, member := range v.All() {
			change(func(o *value.Object) { o.Delete(key) })
			for _, mutant := range mutants(member) {
				change(func(o *value.Object) { o.Set(key, mutant) })
			}
		}
	}
	return all
}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	schema := shortSchema(t)
	rarer := `
nodes: {a: {type: t, outputs: [x], inputs: {p: {description: d, required: true}}}}
max_rounds: 5
inputs: {city: {required: true}}
edges: [{id: e, source: a, target: a, sourceHandle: s, targetHandle: t, extra: {k: 1}}]
outputs: {o: {from: a.x, description: d, extra: {k: 1}}}
extra: {metadata: {k: 1}, uuid: u}`
	for _, text := range []string{sample(t, "orders.yaml"), rarer} {
		for _, mutant := range mutants(tree(t, text)) {
			if doc, _ := mutant.(*value.Object); value.Equal(doc.Get("nodes"), []any{}) {
				continue // The other keys decide which format this is.
			}
			text := value.JSON(mutant)
			w, readErr := workflow.Parse("f", []byte(text))
			isRead := readErr == nil && w.Format() == workflow.Short
			if schemaErr := schema(text); isRead != (schemaErr == nil) {
				t.Errorf("%s\nreader: %v\nschema: %v", text, readErr, schemaErr)
			}
		}
	}
}

func TestTheManualsExamplesAreValid(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testkit.Root(), "docs", "workflow-files.md"))
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(manual), -1)
	if len(examples) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for _, example := range examples {
		parse(t, example[1])
		if err := shortSchema(t)(example[1]); err != nil {
			t.Error(err)
		}
	}
}
