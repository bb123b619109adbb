package manifest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/manifest"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

type snapshotCase struct {
	graphtest.Case
	// Kept skips the rebuild, so that the snapshot in the file is read.
	Kept bool `json:"kept"`

	// Each of these is checked if it is given.
	Stores    *value.Object `json:"stores"`
	Annotated *value.Object `json:"annotated"`
	Interface *value.Object `json:"interface"`
	// Logs has a part of each warning.
	Logs []string `json:"logs"`
}

func TestSnapshots(t *testing.T) { graphtest.Run(t, (*snapshotCase).run) }

func (c *snapshotCase) run(t *testing.T) {
	w := c.Workflow(t)
	g := graph.Bind(w, c.Catalog(t))
	if !c.Kept {
		next, logs := manifest.Next(nil, g, manifest.Minor, false)
		next.Store(w)
		if !slices.EqualFunc(logs, c.Logs, strings.Contains) {
			t.Errorf("logs: got %q, want %q", logs, c.Logs)
		}
	}
	if c.Annotated != nil {
		graphtest.Same(t, "annotated", manifest.Annotated(g), c.Annotated)
	}
	if c.Interface != nil {
		graphtest.Same(t, "interface", manifest.Interface(w), c.Interface)
	}
	if c.Stores != nil {
		graphtest.Same(t, "stored", manifest.Stored(w), c.Stores)
	}
}

func TestVersions(t *testing.T) {
	testkit.Covers(t, "MAN-18")
	c := graphtest.Case{
		Processors: map[string]graphtest.Processor{"t": {Parameters: value.ObjectOf("a", nil, "b", nil)}},
		Nodes:      []graphtest.Node{{ID: "n", Type: "t"}},
		Inputs:     []any{value.ObjectOf("name", "x", "node_id", "n", "port", "a")},
	}
	stale := value.ObjectOf("stale", true)
	retitle := func(w *workflow.Workflow) { w.Inputs[0].Title = "New" }
	rename := func(w *workflow.Workflow) { w.Name, w.Nodes[0].Label = "New", "New" }
	for _, step := range []struct {
		from   string
		edit   func(*workflow.Workflow)
		bump   manifest.Bump
		forced bool
		want   string
	}{
		{"", retitle, manifest.Patch, false, "1.0.0 rebuilt"},
		{"0.0.0", retitle, manifest.Minor, false, "1.0.0 rebuilt"},
		{"0.0.0", retitle, manifest.Major, false, "1.0.0 rebuilt"},
		{"0.0.0", retitle, manifest.None, false, "0.0.0 rebuilt"},
		{"0.0.1", retitle, manifest.Patch, false, "0.0.2 rebuilt"},
		{"1.2.3", func(w *workflow.Workflow) { w.Inputs[0].Description = "New" }, manifest.Minor, false, "1.3.0 rebuilt"},
		{"1.2.3", func(w *workflow.Workflow) { w.Inputs[0].Port = "b" }, manifest.Minor, false, "1.3.0 rebuilt"},
		{"1.2.3", retitle, manifest.Major, false, "2.0.0 rebuilt"},
		{"1.9.3", func(w *workflow.Workflow) { w.Inputs[0].Required = true }, manifest.Minor, false, "1.10.0 rebuilt"},
		{"1.2.3", func(w *workflow.Workflow) { w.Outputs = []workflow.Port{{Name: "e", NodeID: "n", Port: "error"}} }, manifest.Patch, false, "1.2.4 rebuilt"},
		{"1.2.3", retitle, manifest.None, false, "1.2.3 rebuilt"},
		{"1.2.3", rename, manifest.Major, false, "1.2.3 kept"},
		{"1.2.3", rename, manifest.Patch, true, "1.2.4 rebuilt"},
		{"1.2.3", func(w *workflow.Workflow) { w.Inputs = nil }, manifest.Major, false, "2.0.0 null"},
	} {
		previous := c.Workflow(t)
		manifest.Snapshot{Version: step.from, Inputs: stale}.Store(previous)
		edited := c.Workflow(t)
		step.edit(edited)
		next, _ := manifest.Next(previous, graph.Bind(edited, c.Catalog(t)), step.bump, step.forced)
		state := "null"
		if next.Inputs.Has("stale") {
			state = "kept"
		} else if next.Inputs.Object("properties").Has("x") {
			state = "rebuilt"
		}
		if got := next.Version + " " + state; got != step.want {
			t.Errorf("from %q: got %s, want %s", step.from, got, step.want)
		}
	}
}

func TestAServedInterfaceSavesAsTheSamePorts(t *testing.T) {
	testkit.Covers(t, "MAN-20")
	w, err := workflow.Parse("f", []byte(`
inputs: {a: {to: n.a, title: A, description: About, examples: [1], required: true}, tagged: null}
nodes: {n: {type: t}}
outputs: {b: n.b}`))
	graphtest.Must(t, err)
	saved, err := workflow.FromObject(value.ObjectOf("interface", manifest.Interface(w)))
	graphtest.Must(t, err)
	got := slices.Concat(saved.Inputs, saved.Outputs)
	for i := range got {
		got[i].Extra = nil
	}
	graphtest.Same(t, "ports", fmt.Sprint(got), fmt.Sprint(slices.Concat(w.Inputs, w.Outputs)))
	graphtest.Same(t, "with no ports", manifest.Interface(&workflow.Workflow{}), nil)
}

func TestARealExportsSnapshotIsRebuiltAsItWas(t *testing.T) {
	w, err := workflow.ReadFile(testkit.Shared(t, "flowdrop/exports/workflows/flowdrop_workflow.flowdrop_workflow.url_to_markdown.yml"))
	graphtest.Must(t, err)
	c, err := catalog.New(nodes.All()...)
	graphtest.Must(t, err)
	rebuilt, _ := manifest.Next(nil, graph.Bind(w, c), manifest.Minor, false)
	manifest.Stored(w).Inputs.Object("properties").Object("url").Delete("default") // Weir's node has no default address.
	graphtest.Same(t, "snapshot", rebuilt, manifest.Stored(w))
}
