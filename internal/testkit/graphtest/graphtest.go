// Package graphtest reads test cases in which processors, node types and
// workflows are all data.
package graphtest

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Processor declares a node that outputs its parameters as "got". If it has a
// parameter "emit", it outputs the members of that instead.
type Processor struct {
	// Parameters are both settings and ports unless their schemas say otherwise.
	Parameters   *value.Object     `json:"parameters"`
	Outputs      *value.Object     `json:"outputs"`
	Capabilities []node.Capability `json:"capabilities"`
	// Type replaces members of the processor's default node type.
	Type *value.Object `json:"type"`
}

// Case is what every kind of case starts with.
type Case struct {
	Name   string   `json:"name"`
	Covers []string `json:"covers"`
	// Processors are added to those of the case's file, or replace them.
	Processors map[string]Processor `json:"processors"`

	// Nodes, Edges, Inputs and Outputs make a workflow in FlowDrop's form, in
	// which nothing is exposed for the author. An edge is "a.x -> b.y" or an
	// object, and an entry of the interface is as in Drupal's export.
	Nodes   []Node `json:"nodes"`
	Edges   []any  `json:"edges"`
	Inputs  []any  `json:"inputs"`
	Outputs []any  `json:"outputs"`
	// File, in their place, is a document in any format.
	File *value.Object `json:"file"`
}

// Node is a node of a case's workflow.
type Node struct {
	ID     string `json:"id"`
	Type   string `json:"type"`
	Config any    `json:"config"`
}

func (c *Case) base() *Case { return c }

// Run calls test for each case in testdata/*.yaml. A file has "processors" and "cases".
func Run[T any, P interface {
	*T
	base() *Case
}](t *testing.T, test func(P, *testing.T)) {
	paths, _ := filepath.Glob("testdata/*.yaml")
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range paths {
		var file struct {
			Processors map[string]Processor `json:"processors"`
			Cases      []T                  `json:"cases"`
		}
		file.Processors = map[string]Processor{}
		Must(t, testkit.DecodeStrictly(ReadFile(t, path), &file))
		for i := range file.Cases {
			c := P(&file.Cases[i]).base()
			all := maps.Clone(file.Processors)
			maps.Copy(all, c.Processors)
			c.Processors = all
			t.Run(strings.TrimSuffix(filepath.Base(path), ".yaml")+"/"+c.Name, func(t *testing.T) {
				testkit.Covers(t, c.Covers...)
				test(&file.Cases[i], t)
			})
		}
	}
}

// Declared returns the case's processors and their node types.
func (c *Case) Declared() (processors []*node.Processor, types []*value.Object) {
	for id, declared := range c.Processors {
		p := declared.build(id)
		stored := catalog.DefaultType(p)
		for key, v := range declared.Type.All() {
			stored.Set(key, v)
		}
		processors, types = append(processors, p), append(types, stored)
	}
	return processors, types
}

func (p Processor) build(id string) *node.Processor {
	parameters := &value.Object{}
	for name := range p.Parameters.All() {
		schema := p.Parameters.Object(name).Clone()
		for _, flag := range []string{"configurable", "connectable"} {
			if !schema.Has(flag) {
				schema.Set(flag, true)
			}
		}
		parameters.Set(name, schema)
	}
	var contracts []node.Contract
	for _, capability := range p.Capabilities {
		contracts = append(contracts, capability)
	}
	return node.NewUntyped(id, value.ObjectOf("properties", parameters), value.ObjectOf("properties", p.Outputs), echo, contracts...)
}

func echo(_ context.Context, params *value.Object) (*value.Object, error) {
	outputs := params.Object("emit").Clone()
	if !params.Has("emit") {
		outputs.Set("got", params)
	}
	return outputs, nil
}

// Catalog returns a catalogue of the case's processors.
func (c *Case) Catalog(t *testing.T) *catalog.Catalog {
	t.Helper()
	processors, types := c.Declared()
	built, err := catalog.New(processors...)
	Must(t, err)
	built, err = built.With(types...)
	Must(t, err)
	return built
}

// Workflow returns the case's workflow.
func (c *Case) Workflow(t *testing.T) *workflow.Workflow {
	t.Helper()
	file := c.File
	if file == nil {
		nodes, edges := []any{}, []any{}
		for _, n := range c.Nodes {
			nodes = append(nodes, value.ObjectOf("id", n.ID, "data",
				value.ObjectOf("config", n.Config, "metadata", value.ObjectOf("node_type_id", n.Type))))
		}
		for _, e := range c.Edges {
			edges = append(edges, edge(e))
		}
		file = value.ObjectOf("id", "case", "nodes", nodes, "edges", edges, "input_ports", c.Inputs, "output_ports", c.Outputs)
	}
	w, err := workflow.Parse("case.yaml", []byte(file.String()))
	Must(t, err)
	return w
}

func edge(written any) any {
	from, to, isArrow := strings.Cut(value.Text(written), " -> ")
	if !isArrow {
		return written
	}
	source, output, _ := strings.Cut(from, ".")
	target, input, _ := strings.Cut(to, ".")
	e := workflow.Connect(source, output, target, input)
	return value.ObjectOf("id", e.ID, "source", e.Source, "target", e.Target, "sourceHandle", e.SourceHandle, "targetHandle", e.TargetHandle)
}

// ReadFile reads a JSON or YAML file.
func ReadFile(t *testing.T, path string) any {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return Parse(t, string(data))
}

// Parse reads JSON or YAML.
func Parse(t *testing.T, text string) any {
	t.Helper()
	parsed, err := document.Parse([]byte(text))
	Must(t, err)
	return parsed.Value
}

// Same fails the test unless two Go values are equal as JSON, in any order of keys.
func Same(t *testing.T, what string, got, want any) {
	t.Helper()
	pair := value.ObjectOf("got", got, "want", want)
	if got, want := pair.Get("got"), pair.Get("want"); !value.Equal(got, want) {
		t.Errorf("%s:\n got %s\nwant %s", what, value.JSON(got), value.JSON(want))
	}
}

// Must ends the test at an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
