package validate_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/validate"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

type validation struct {
	graphtest.Case
	// Load repairs the workflow first, as reading a file does and a save does not.
	Load bool `json:"load"`
	// Problems is all of them, in order: "[warning ]CODE LOCATOR[ | part of the message or hint]".
	Problems []string `json:"problems"`
	// Configs has the whole config of some nodes, once the workflow is loaded.
	Configs *value.Object `json:"configs"`
}

func TestCases(t *testing.T) { graphtest.Run(t, (*validation).run) }

func (v *validation) run(t *testing.T) {
	w, c := v.Workflow(t), v.Catalog(t)
	var problems workflow.Problems
	if v.Load {
		w, problems = graph.Load(w, c)
	}
	g := graph.Bind(w, c)
	wantProblems(t, append(problems, validate.Check(g, nil)...), v.Problems...)
	for id, want := range v.Configs.All() {
		graphtest.Same(t, id, g.Node(id).Config, want)
	}
}

func wantProblems(t *testing.T, got workflow.Problems, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(p workflow.Problem, line string) bool {
		head, says, _ := strings.Cut(line, " | ")
		return strings.TrimPrefix(fmt.Sprint(p.Severity, " ", p.Code, " ", p.Locator), "error ") == head && strings.Contains(p.String(), says)
	}) {
		t.Errorf("got:\n%v\nwant:\n%s", got, strings.Join(want, "\n"))
	}
	for _, p := range got {
		if p.Severity == workflow.Error && p.Hint == "" {
			t.Errorf("there is no hint in %s", p)
		}
	}
}

func TestSizeLimits(t *testing.T) {
	testkit.Covers(t, "R5.a", "R5.b")
	check := func(nodes, edges int) workflow.Problems {
		w := &workflow.Workflow{}
		for i := range nodes {
			w.Nodes = append(w.Nodes, workflow.Node{ID: fmt.Sprint(i), Type: "t"})
		}
		for i := range edges {
			w.Edges = append(w.Edges, workflow.Connect(fmt.Sprint(i%400), "trigger", fmt.Sprint(400+i/400), "trigger"))
		}
		c := graphtest.Case{Processors: map[string]graphtest.Processor{"t": {}}}
		return validate.Check(graph.Bind(w, c.Catalog(t)), nil)
	}
	wantProblems(t, check(500, 1000))
	wantProblems(t, check(501, 1000), "R5_TOO_MANY_NODES workflow | 500")
	wantProblems(t, check(500, 1001), "R5_TOO_MANY_EDGES workflow | 1000")
	wantProblems(t, check(501, 1001), "R5_TOO_MANY_NODES workflow", "R5_TOO_MANY_EDGES workflow")
}

func TestANodesOwnFindings(t *testing.T) {
	testkit.Covers(t, "R6.d")
	type in struct {
		Size int `json:"size" default:"1" max:"9"`
	}
	oddOnly := node.ValidatesSettings(func(settings *value.Object, _ node.Expressions) []node.Finding {
		if size, known := settings.Get("size").(int64); known && size%2 == 1 {
			return nil
		} else if !known {
			return []node.Finding{{Code: "UNSURE", Message: "Not known yet.", Warning: true}}
		}
		return []node.Finding{{Setting: "size", Message: "It is even.", Hint: "Add one."}}
	})
	c, err := catalog.New(node.New("t", func(_ context.Context, i in) (in, error) { return i, nil }, oddOnly))
	graphtest.Must(t, err)
	w, err := workflow.Parse("f", []byte(`
nodes: {fine: {type: t}, even: {type: t, config: {size: 2}}, both: {type: t, config: {size: 10}}, wired: {type: t}}
edges: [fine.size -> wired.size]`))
	graphtest.Must(t, err)
	wantProblems(t, validate.Check(graph.Bind(w, c), nil),
		"R6_CONFIG_INVALID node.both.config.size | at most 9", "R6_CONFIG_INVALID node.even.config.size | It is even.", "warning UNSURE node.wired")
}
