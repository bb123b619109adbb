package graph_test

import (
	"testing"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func TestAWorkflowRunsTheSameInTheShortFormat(t *testing.T) {
	c := runCase{Case: graphtest.Case{
		Processors: map[string]graphtest.Processor{"t": {Parameters: value.ObjectOf("a", value.ObjectOf("default", "old", "x-initial", "new"))}},
		Nodes:      []graphtest.Node{{ID: "n", Type: "t", Config: value.ObjectOf("stray", 1)}},
	}}
	short, err := graph.ForShortFormat(c.Workflow(t), c.Catalog(t), true).Transcribe(workflow.Short)
	graphtest.Must(t, err)
	c.File = graphtest.Parse(t, string(short)).(*value.Object)
	results, _ := c.run(t)
	graphtest.Same(t, "parameters", results.Object("n").Get("got"), value.ObjectOf("a", "old"))
}
