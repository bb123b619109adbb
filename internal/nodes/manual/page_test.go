package manual_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/value"
)

var update = flag.Bool("update", false, "rewrite docs/nodes.md")

func TestThePageIsCurrent(t *testing.T) {
	path, want := filepath.Join(testkit.Root(), "docs", "nodes.md"), page(t)
	if *update {
		must(t, os.WriteFile(path, []byte(want), 0o644))
	}
	if read(t, path) != want {
		t.Error("docs/nodes.md is out of date. Run: go test ./internal/nodes/manual -update")
	}
}

func builtInTypes(t *testing.T) []*catalog.Type {
	runner, err := local.New(local.Options{Processors: nodes.All()})
	must(t, err)
	t.Cleanup(runner.Close)
	return slices.SortedFunc(slices.Values(runner.Catalog.Offered()), func(a, b *catalog.Type) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.ID, b.ID))
	})
}

func page(t *testing.T) string {
	var index, body strings.Builder
	index.WriteString("| Category | Nodes |\n|---|---")
	category, examples := "", readExamples(t)
	for _, kind := range builtInTypes(t) {
		if kind.Category == category {
			index.WriteString(", ")
		} else {
			category = kind.Category
			title := strings.ToUpper(category[:1]) + strings.ReplaceAll(category[1:], "_", " ")
			fmt.Fprintf(&index, " |\n| %s | ", title)
			fmt.Fprintf(&body, "\n## %s\n", title)
		}
		fmt.Fprintf(&index, "[%s](#%[1]s)", kind.ID)
		fmt.Fprintf(&body, "\n### %s\n\n%s%s%s\n%s\n", kind.ID, summary(kind), parameters(kind), outputs(kind), examples[kind.ID])
	}
	return strings.Replace(read(t, "testdata/introduction.md"), "INDEX", strings.Replace(index.String(), "--- |", "---|", 1)+" |", 1) + body.String()
}

func summary(kind *catalog.Type) string {
	text := fmt.Sprintf("**%s.** %s", kind.Label, kind.Stored.Text("description"))
	if kind.Governance.Asks {
		text += " It asks for confirmation before it runs."
	}
	return text + "\n"
}

func parameters(kind *catalog.Type) string {
	var rows strings.Builder
	for _, p := range kind.Parameters {
		notes := p.Notes()
		switch {
		case !p.Configurable && !p.Connectable:
			continue
		case !p.Connectable:
			notes = append(notes, "A setting only.")
		case !p.Configurable:
			notes = append(notes, "A port only.")
		}
		rows.WriteString(rowsOf(p.Name, p.Schema, notes...))
	}
	return table("Parameter", rows.String())
}

// outputs lists on one line those that only repeat a parameter.
func outputs(kind *catalog.Type) string {
	var rows strings.Builder
	var echoes []string
	for _, port := range kind.Outputs {
		switch {
		case port.Reserved:
		case port.Schema.Text("description") == "As given.":
			echoes = append(echoes, port.Name)
		default:
			rows.WriteString(rowsOf(port.Name, port.Schema))
		}
	}
	if echoes != nil {
		fmt.Fprintf(&rows, "| `%s` | | As given. |\n", strings.Join(echoes, "`, `"))
	}
	return table("Output", rows.String())
}

func table(heading, rows string) string {
	if rows == "" {
		return ""
	}
	return "\n| " + heading + " | Type | Meaning |\n|---|---|---|\n" + rows
}

// rowsOf describes a field, and then each key of the objects that it lists.
func rowsOf(name string, schema *value.Object, notes ...string) string {
	meaning := strings.Join(append([]string{schema.Text("description")}, notes...), " ")
	rows := []string{fmt.Sprintf("| `%s` | %s | %s |\n", name, cmp.Or(schema.Text("x-data-type"), schema.Text("type"), "any"), cell(meaning))}
	for key, inner := range schema.Object("items").Object("properties").All() {
		if inner := inner.(*value.Object); inner.Text("description") != "" && !catalog.IsPortList(name) {
			p := catalog.Parameter{Schema: inner, Default: inner.Get("default")}
			rows = append(rows, rowsOf(name+"[]."+key, inner, p.Notes()...))
		}
	}
	return strings.Join(rows, "")
}

// markup is what Markdown would read as more than text.
var markup = regexp.MustCompile(`\{\{.*?\}\}|\[\{.*\}\]|\{_.*?\}|\b_[\w:]+|\$\S*\w\}?|"\*+"|[*<$]+`)

func cell(text string) string {
	return strings.ReplaceAll(markup.ReplaceAllString(text, "`$0`"), "|", `\|`)
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
