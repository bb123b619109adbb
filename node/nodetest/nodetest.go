// Package nodetest runs one node alone, on the real engine: its defaults and
// checks apply, its questions pause it, and its HTTP calls are guarded.
package nodetest

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// Call is what the node is given.
type Call struct {
	// Settings are saved on the node, and Inputs arrive on its ports.
	Settings, Inputs map[string]any
	// Answers answer its questions, in order.
	Answers []any
	// AllowHosts lists the internal hosts that it may call.
	AllowHosts []string
	// Transport, if set, stands in for the network.
	Transport http.RoundTripper
	// Models, if set, stands in for the providers, which otherwise come from the usual variables.
	Models node.Models
	// Mail, if set, stands in for the SMTP server, which otherwise comes from the usual variables.
	Mail node.Mailer
	// StandIn makes the run a test, which calls the node's [node.TestOverride].
	StandIn bool
}

// standIn has every model.
type standIn struct{ node.Models }

func (standIn) Check(context.Context, node.ModelUse) error { return nil }

// Result is what the node did.
type Result struct {
	// Outputs includes those that are hidden by default. It is nil if Err is not.
	Outputs *value.Object
	// Err is the node's failure, or the first error that a save would report.
	Err               *node.Error
	Warnings, Replies []string
	Questions         []node.Question
	Usage             node.Usage
	// Stopped is whether it ended the run, and Paused whether it still waits.
	Stopped, Paused bool
}

const nodeID = "node"

// Run runs a node once, with its confirmation gate waived. It fails the test if
// the node's declaration is wrong, or if the call does not fit the node.
func Run(t testing.TB, p *node.Processor, call Call) Result {
	t.Helper()
	runner, err := local.New(local.Options{
		Processors: []*node.Processor{p}, AllowHosts: call.AllowHosts, Transport: call.Transport,
		Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	})
	must(t, err)
	defer runner.Close()
	if call.Models != nil {
		runner.Engine.Models = standIn{call.Models}
	}
	runner.Engine.Mail = cmp.Or(call.Mail, runner.Engine.Mail)
	w, inputs := alone(t, runner.Catalog, catalog.DefaultType(p).Text("id"), call)
	compiled, problems := plan.Compile(w, runner.Catalog, runner.Engine.Expressions)
	if compiled == nil {
		first := problems[slices.IndexFunc(problems, func(p workflow.Problem) bool { return p.Severity == workflow.Error })]
		return Result{Err: &node.Error{Code: first.Code, Message: first.Message}}
	}
	var result Result
	launch := engine.Launch{Inputs: inputs}
	if call.StandIn {
		launch.Test = &engine.Test{StandIns: engine.AllStandIns}
	}
	run, err := runner.Start(compiled, launch, result.watch)
	if _, unusable := errors.AsType[*engine.ModelError](err); unusable {
		return Result{Err: &node.Error{Code: node.CodeNoModel, Message: err.Error()}}
	} else if err != nil {
		return Result{Err: &node.Error{Code: "invalid_parameter", Message: err.Error()}}
	}
	must(t, run.Advance(t.Context()))
	for _, answer := range call.Answers {
		open := run.Questions()
		if len(open) == 0 {
			t.Fatalf("nodetest: the node asked no question for the answer %v", answer)
		}
		must(t, run.Answer(t.Context(), open[0].ID, answer))
		must(t, run.Advance(t.Context()))
	}
	result.Paused, result.Usage = run.Report().Status == engine.StatusPaused, run.Report().Usage
	return result
}

// alone builds a workflow of the one node, with every port exposed.
func alone(t testing.TB, c *catalog.Catalog, typeID string, call Call) (w *workflow.Workflow, inputs *value.Object) {
	t.Helper()
	w = &workflow.Workflow{
		ID:       "nodetest",
		Nodes:    []workflow.Node{{ID: nodeID, Type: typeID, Config: object(t, call.Settings)}},
		Metadata: value.ObjectOf(catalog.SettingConfirmation, catalog.Waive),
	}
	n := graph.Bind(w, c).Node(nodeID)
	for _, side := range []graph.Side{graph.Inputs, graph.Outputs} {
		for _, port := range n.Declared(side) {
			if !port.Reserved {
				n.Expose(side, port.Name)
			}
		}
	}
	for name := range call.Settings {
		if p := n.Kind.Parameter(name); (p == nil || !p.Configurable) && !n.Kind.ReservedSettings().Has(name) {
			t.Fatalf("nodetest: the node has no setting %q", name)
		}
	}
	inputs = &value.Object{}
	for port, v := range object(t, call.Inputs).All() {
		if !n.HasPort(graph.Inputs, port) {
			t.Fatalf("nodetest: the node has no input %q", port)
		}
		name := inputName(port, inputs)
		inputs.Set(name, v)
		w.Inputs = append(w.Inputs, workflow.Port{Name: name, NodeID: nodeID, Port: port})
	}
	return w, inputs
}

func (r *Result) watch(record *engine.Record) {
	if record.Kind == engine.Warned { // It is about the workflow, such as a loop with no body.
		return
	}
	r.Warnings, r.Replies = append(r.Warnings, record.Warnings...), append(r.Replies, record.Replies...)
	if record.Question != nil {
		r.Questions = append(r.Questions, record.Question.Question)
	}
	if record.Kind != engine.Finished {
		return
	}
	r.Outputs, r.Stopped = record.Outputs, record.Status == engine.StatusCompleted
	if f := record.Failure; f != nil {
		r.Err = &node.Error{Code: f.Code, Message: f.Message, Retryable: f.Retryable, RetryAfter: f.RetryAfter, Details: f.Details}
	}
}

// inputName makes a port's name fit a workflow input's, which has no capitals.
func inputName(port string, taken *value.Object) string {
	name := strings.ToLower(port)
	for taken.Has(name) {
		name += "_"
	}
	return name
}

func object(t testing.TB, members map[string]any) *value.Object {
	t.Helper()
	v, err := value.From(members)
	must(t, err)
	o, _ := v.(*value.Object)
	return o.Clone()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("nodetest: %v", err)
	}
}
