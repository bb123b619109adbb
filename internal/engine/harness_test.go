package engine_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// stepIn drives the test nodes step, wait and effect. They give their value, or
// else [a, b] if either arrived, or else their input.
type stepIn struct {
	In     any   `json:"in"`
	A      any   `json:"a"`
	B      any   `json:"b"`
	Value  any   `json:"value"`
	FailOn []any `json:"fail_on"`
	// Flaky is how many attempts fail in a way that may be retried.
	Flaky      int `json:"flaky"`
	RetryAfter int `json:"retry_after"`
	MS         int `json:"ms"`
}

type returnIn struct {
	LoopBack any `json:"loop_back" node:"port"`
}

type stepOut struct {
	Out any `json:"out"`
}

func holds(list []any, v any) bool {
	return slices.ContainsFunc(list, func(item any) bool { return value.Equal(item, v) })
}

func step(ctx context.Context, in stepIn) (stepOut, error) {
	switch {
	case holds(in.FailOn, in.In):
		return stepOut{}, fmt.Errorf("cannot take %s", value.JSON(in.In))
	case node.JobFrom(ctx).Attempt <= in.Flaky:
		busy := &node.Error{Code: "busy", Message: "busy", Retryable: true, RetryAfter: time.Duration(in.RetryAfter) * time.Millisecond}
		return stepOut{}, fmt.Errorf("%w", busy) // Its marks must survive wrapping (ERR-2).
	case in.Value != nil:
		return stepOut{in.Value}, nil
	case in.A != nil || in.B != nil:
		return stepOut{[]any{in.A, in.B}}, nil
	}
	return stepOut{in.In}, nil
}

func slowStep(ctx context.Context, in stepIn) (stepOut, error) {
	select {
	case <-time.After(time.Duration(in.MS) * time.Millisecond):
		return step(ctx, in)
	case <-ctx.Done():
		return stepOut{}, ctx.Err()
	}
}

type routeIn struct {
	In       any           `json:"in"`
	YesOn    []any         `json:"yes_on"`
	Say      any           `json:"say"`
	Branches []node.Branch `json:"branches" node:"setting" default:"[{\"name\":\"yes\"},{\"name\":\"no\"}]"`
}

type routeOut struct {
	Out    any `json:"out"`
	Active any `json:"active_branches"`
}

func route(_ context.Context, in routeIn) (routeOut, error) {
	switch {
	case in.Say != nil:
		return routeOut{in.In, in.Say}, nil
	case holds(in.YesOn, in.In):
		return routeOut{in.In, []any{"yes"}}, nil
	}
	return routeOut{in.In, []any{"no"}}, nil
}

type peekIn struct {
	Update   *value.Object `json:"update"`
	State    any           `json:"__state__"`
	Data     any           `json:"__data__"`
	Messages any           `json:"__messages__"`
}

type peekOut struct {
	Out    any           `json:"out"`
	Parts  []any         `json:"parts"`
	Update *value.Object `json:"state_update,omitzero" node:"closed"`
}

type showIn struct {
	In    any `json:"in" node:"required"`
	Value any `json:"value"`
}

type showOut struct {
	Result    any `json:"result"`
	Artifacts any `json:"artifacts" node:"hidden"`
}

// builtIn is made once, since that takes longer than most tests do.
var builtIn = slices.Clip(nodes.All())

// testNodes has nothing overlap unless asked to.
func testNodes(overlap bool) []*node.Processor {
	wait := node.New("wait", step, node.ResolvesFlowTags)
	if overlap {
		wait = node.New("wait", slowStep, node.Waits, node.ResolvesFlowTags)
	}
	return append(builtIn, wait,
		node.New("step", step, node.ResolvesFlowTags, node.Description{Tool: true, UnifiedPorts: true}),
		node.New("effect", slowStep, node.Waits, node.HasSideEffects, node.ResolvesFlowTags, node.Description{Tool: true}),
		node.New("offers", offers, node.TakesTools),
		node.New("pries", offers),
		node.New("show", func(_ context.Context, in showIn) (showOut, error) { return showOut{in.In, in.Value}, nil }, node.Description{Tool: true}),
		node.New("returned", func(_ context.Context, in returnIn) (stepOut, error) { return stepOut{in.LoopBack}, nil }),
		node.New("route", route, node.IsGateway),
		node.New("peek", func(_ context.Context, in peekIn) (peekOut, error) {
			return peekOut{in.State, []any{in.Data, in.Messages}, in.Update}, nil
		}, node.UsesState),
		node.New("boom", func(context.Context, stepIn) (stepOut, error) { panic("boom") }),
	)
}

func offers(ctx context.Context, _ stepIn) (stepOut, error) {
	tools, err := node.Tools(ctx)
	return stepOut{tools}, err
}

func newRunner(t testing.TB, processors []*node.Processor, types ...*value.Object) *local.Runner {
	t.Helper()
	runner, err := local.New(local.Options{
		Processors: processors, NodeTypes: types, Log: slog.New(slog.DiscardHandler),
		Vault: local.Vault{Secrets: map[string]string{"KEY": "s3cret"}, Vars: map[string]string{"LIMIT": "7"}},
	})
	must(t, err)
	return runner
}

func compile(t testing.TB, runner *local.Runner, source string) *plan.Plan {
	t.Helper()
	w, err := workflow.Parse("test.yaml", []byte(source))
	must(t, err)
	p, problems := runner.Plan(w)
	if p == nil {
		t.Fatal(problems)
	}
	return p
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// journal keeps each commit as the store would: in JSON.
type journal struct {
	commits, snapshots [][]byte
	refuse             error
}

// snapshot is that of every third commit, so that tests resume with none, with
// one alone, and with one and a tail.
func (j *journal) snapshot() []byte {
	if n := len(j.commits) / 3 * 3; n > 0 {
		return j.snapshots[n-1]
	}
	return nil
}

func (j *journal) tail(t testing.TB) []engine.Record {
	return (&journal{commits: j.commits[len(j.commits)/3*3:]}).records(t)
}

func (j *journal) Commit(_ context.Context, batch *engine.Batch) error {
	encoded, err := value.Marshal(batch.Records)
	for i := range batch.Records {
		if quick, _ := batch.Records[i].AppendJSON(nil); !bytes.Contains(encoded, quick) {
			return fmt.Errorf("a record is stored as %s, which is not among %s", quick, encoded)
		}
	}
	if j.refuse != nil {
		return j.refuse
	}
	var snapshot []byte
	if j.commits = append(j.commits, encoded); err == nil && len(j.commits)%3 == 0 {
		snapshot, err = batch.Snapshot()
	}
	j.snapshots = append(j.snapshots, snapshot)
	return err
}

// upTo returns the journal as a crash after this many commits would leave it.
func (j *journal) upTo(commits int) *journal {
	return &journal{commits: slices.Clone(j.commits[:commits]), snapshots: slices.Clone(j.snapshots[:commits])}
}

func (j *journal) records(t testing.TB) (all []engine.Record) {
	t.Helper()
	for _, commit := range j.commits {
		var records []engine.Record
		must(t, value.Unmarshal(commit, &records))
		all = append(all, records...)
	}
	return all
}

// trace lists the finished jobs as "node=OUT", "node!CODE" or "node".
func (j *journal) trace(t testing.TB) (trace []string) {
	t.Helper()
	for _, record := range j.records(t) {
		if record.Kind != engine.Finished {
			continue
		}
		entry := record.Node
		for _, port := range []string{"out", "collected_results", "current_item", "value", "values"} {
			if v, ok := record.Outputs.Lookup(port); ok {
				entry = record.Node + "=" + value.Text(v)
				break
			}
		}
		if record.Failure != nil {
			entry += "!" + record.Failure.Code
		}
		trace = append(trace, entry)
	}
	return trace
}

// byNode is what timing must never change: each node's outcomes, in order.
func (j *journal) byNode(t testing.TB) map[string]string {
	t.Helper()
	outcomes := map[string]string{}
	for _, record := range j.records(t) {
		if record.Kind == engine.Finished && record.Failure != nil {
			outcomes[record.Node] += record.Failure.Code + ";"
		} else if record.Kind == engine.Finished {
			outputs := record.Outputs.Clone()
			outputs.Delete("response_time")
			outcomes[record.Node] += outputs.String() + ";"
		}
	}
	return outcomes
}

func (j *journal) count(t testing.TB, kind engine.Kind) (n int) {
	t.Helper()
	for _, record := range j.records(t) {
		if record.Kind == kind {
			n++
		}
	}
	return n
}

func start(t testing.TB, runner *local.Runner, p *plan.Plan, launch engine.Launch) (*engine.Run, *journal) {
	t.Helper()
	j := &journal{}
	run, err := runner.Engine.Start(p, launch, engine.Hooks{Journal: j})
	must(t, err)
	return run, j
}

func restore(t testing.TB, runner *local.Runner, p *plan.Plan, j *journal) *engine.Run {
	t.Helper()
	run, err := runner.Engine.Restore(p, j.snapshot(), j.tail(t), engine.Hooks{Journal: j})
	must(t, err)
	return run
}

// drive advances a run, and gives it the answers that its journal lacks.
func drive(t testing.TB, run *engine.Run, j *journal, answers []any) engine.Summary {
	t.Helper()
	if !run.Report().Status.Final() {
		must(t, run.Advance(t.Context()))
	}
	for _, answer := range answers[j.count(t, engine.Answered):] {
		open := run.Questions()
		if len(open) == 0 {
			t.Fatalf("no question is open for the answer %v; the run is %s", answer, run.Report().Status)
		}
		must(t, run.Answer(t.Context(), open[0].ID, answer, "ada"))
		must(t, run.Advance(t.Context()))
	}
	return run.Report()
}
