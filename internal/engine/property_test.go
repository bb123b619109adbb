package engine_test

import (
	"context"
	"flag"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

var graphs = flag.Int("graphs", 60, "how many random graphs the property test tries")

// mixOut depends on all that a node read, so any wrong input shows downstream.
type mixOut struct {
	Out    int   `json:"out"`
	List   []any `json:"list"`
	Active []any `json:"active_branches,omitzero"`
}

type mixIn struct {
	A        any           `json:"a"`
	B        any           `json:"b"`
	Back     any           `json:"loop_back" node:"port"`
	Branches []node.Branch `json:"branches" node:"setting"`
	Fails    bool          `json:"fails"`
}

func mix(ctx context.Context, in mixIn) (mixOut, error) {
	hash := fnv.New32a()
	hash.Write([]byte(node.JobFrom(ctx).NodeID + value.JSON([]any{in.A, in.B, in.Back})))
	out := mixOut{Out: int(hash.Sum32() >> 8)}
	for i := range out.Out % 4 {
		out.List = append(out.List, out.Out+i)
	}
	if len(in.Branches) > 0 {
		out.Active = []any{in.Branches[min(out.Out%3, 1)].Name}
	}
	if in.Fails && out.Out%3 == 0 {
		return out, fmt.Errorf("unlucky %d", out.Out)
	}
	return out, nil
}

// mixNodes overlap, after random delays, unless delays is nil.
func mixNodes(delays *rand.Rand) []*node.Processor {
	slow := node.New("slow", mix)
	if delays != nil {
		salt := delays.Uint64()
		slow = node.New("slow", func(ctx context.Context, in mixIn) (mixOut, error) {
			out, err := mix(ctx, in)
			time.Sleep(time.Duration(rand.New(rand.NewPCG(salt, uint64(out.Out))).IntN(400)) * time.Millisecond)
			return out, err
		}, node.Waits)
	}
	return append(nodes.All(), node.New("mix", mix), slow)
}

type randomNode struct {
	id, declaration string
	inputs, outputs []string
	ancestors       map[int]bool
}

func randomKind(r *rand.Rand, id string) randomNode {
	mixer := []string{"mix", "slow"}[r.IntN(2)]
	n := randomNode{id: id, inputs: []string{"a", "a", "b", "b", "trigger"}, outputs: []string{"out"}, ancestors: map[int]bool{}}
	switch r.IntN(10) {
	case 0, 1:
		n.declaration = "{type: foreach, config: {items: [1, 2, 3]}}"
		n.inputs, n.outputs = []string{"items", "trigger"}, []string{"current_item", "current_item", "current_item", "collected_results", "total_count", "done"}
	case 2, 3:
		n.declaration = fmt.Sprintf("{type: state_storage, config: {operation: append, key: log, value: %s}}", id)
		n.inputs, n.outputs = []string{"value", "trigger"}, []string{"exists", "exists", "trigger"}
	case 4:
		n.declaration = "{type: " + mixer + ", config: {branches: [{name: left}, {name: right}]}}"
		n.outputs = []string{"left", "right", "out"}
	case 5:
		n.declaration = "{type: " + mixer + ", config: {fails: true}}"
		n.outputs = []string{"out", "error"}
	case 6:
		n.declaration = fmt.Sprintf("{type: join, inputs: [a, b], config: {wait_for: %s}}", []string{"all", "settled"}[r.IntN(2)])
		n.outputs = []string{"values"}
	default:
		n.declaration = "{type: " + mixer + "}"
	}
	return n
}

func randomWorkflow(r *rand.Rand) string {
	var all []randomNode
	var edges []string
	connect := func(from randomNode, output, to, input string) {
		if input == "items" && from.outputs[0] == "out" && output == "out" {
			output = "list"
		}
		if edge := fmt.Sprintf("%s.%s -> %s.%s", from.id, output, to, input); !slices.Contains(edges, edge) {
			edges = append(edges, edge)
		}
	}
	pick := func(names []string) string { return names[r.IntN(len(names))] }
	for i := range 4 + r.IntN(11) {
		n := randomKind(r, fmt.Sprintf("n%d", i))
		for range min(i, []int{0, 1, 1, 1, 1, 2, 2, 3}[r.IntN(8)]) {
			from := max(0, i-1-r.IntN(4))
			connect(all[from], pick(all[from].outputs), n.id, pick(n.inputs))
			maps.Copy(n.ancestors, all[from].ancestors)
			n.ancestors[from] = true
		}
		all = append(all, n)
	}
	declarations := []string{"sink: {type: mix}"}
	for i, n := range all {
		tails := slices.DeleteFunc(slices.Clone(all), func(tail randomNode) bool { return !tail.ancestors[i] })
		if len(tails) > 0 && (strings.Contains(n.declaration, "foreach") || r.IntN(8) == 0) {
			for range 1 + r.IntN(2) {
				tail := tails[r.IntN(len(tails))]
				connect(tail, pick(tail.outputs), n.id, "loop_back")
			}
		}
		if slices.Contains(n.outputs, "error") {
			connect(n, "error", "sink", "a")
		}
		declarations = append(declarations, n.id+": "+n.declaration)
	}
	r.Shuffle(len(declarations), func(i, j int) { declarations[i], declarations[j] = declarations[j], declarations[i] })
	return "max_rounds: 3\nnodes:\n  " + strings.Join(declarations, "\n  ") + "\nedges: [\n  " + strings.Join(edges, ",\n  ") + "]\n"
}

// TestTimingNeverChangesAResult runs random graphs one job at a time, then
// overlapped, and then resumed from their commits.
func TestTimingNeverChangesAResult(t *testing.T) {
	compared, looped := 0, 0
	sequential := newRunner(t, mixNodes(nil))
	for seed := range uint64(*graphs) {
		synctest.Test(t, func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 1))
			source := randomWorkflow(r)
			p := compile(t, sequential, source)
			run, j := start(t, sequential, p, engine.Launch{})
			status, want := drive(t, run, j, nil).Status, j.byNode(t)
			same := func(how string, run *engine.Run, j *journal) {
				// What else ran before an unhandled failure may depend on timing.
				if got := drive(t, run, j, nil).Status; got != status || status == engine.StatusCompleted && !maps.Equal(j.byNode(t), want) {
					t.Fatalf("seed %d, %s: %s, want %s\n%s\n got %v\nwant %v", seed, how, got, status, source, j.byNode(t), want)
				}
			}
			if !status.Final() {
				t.Fatalf("seed %d: the run is %s\n%s", seed, status, source)
			}
			if status == engine.StatusCompleted {
				compared++
				looped += min(1, len(p.Loops)/2)
			}
			overlapped := newRunner(t, mixNodes(r))
			p = compile(t, overlapped, source)
			run, j = start(t, overlapped, p, engine.Launch{})
			same("overlapped", run, j)
			for commits := 1; commits < len(j.commits); commits += 1 + len(j.commits)/12 {
				crashed := j.upTo(commits)
				same(fmt.Sprintf("resumed after commit %d", commits), restore(t, overlapped, p, crashed), crashed)
			}
		})
	}
	t.Logf("compared %d graphs in full, %d of them with several loops", compared, looped)
	if compared < *graphs*3/4 || looped < *graphs/5 {
		t.Error("too few graphs complete, or loop, for the test to mean much")
	}
}
