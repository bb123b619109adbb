package weir_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit/smtptest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

type payment struct {
	By string `json:"by"`
}

func payBy(who string) func(context.Context, struct{}) (payment, error) {
	return func(ctx context.Context, _ struct{}) (payment, error) {
		node.TestNote(ctx, "Nothing was paid.")
		return payment{who}, nil
	}
}

var payNodes = []*node.Processor{
	node.New("pay", payBy("bank"), node.HasSideEffects, node.StandIn(payBy("stand-in"))),
	node.New("pay_really", payBy("bank"), node.HasSideEffects, node.StandIn(payBy("stand-in")).OnRequest()),
	node.New("pay_always", payBy("bank"), node.HasSideEffects),
}

func tryRun(t *testing.T, config weir.Config, text string, input weir.Input) (*weir.Run, error) {
	t.Helper()
	config.Nodes = payNodes
	app, err := weir.Open(config)
	w, unread := workflow.Parse("w.yaml", []byte(text))
	if err != nil || unread != nil {
		t.Fatal(err, unread)
	}
	t.Cleanup(func() { _ = app.Close() })
	return app.Run(t.Context(), w, input)
}

func TestWhoChoosesTheStandIn(t *testing.T) {
	test, all, none := weir.Input{Test: true}, weir.Input{StandIns: weir.AllStandIns}, weir.Input{StandIns: weir.NoStandIns}
	for _, c := range []struct {
		node     string
		input    weir.Input
		standsIn bool
	}{
		{"pay", weir.Input{}, false},
		{"pay, test: stand_in", weir.Input{}, false},
		{"pay", test, true},
		{"pay, confirm: true", test, true},
		{"pay, test: real", test, false},
		{"pay, test: real", all, true},
		{"pay, test: stand_in", none, false},
		{"pay_really", test, false},
		{"pay_really, test: stand_in", test, true},
		{"pay_really", all, true},
		{"pay_always", all, false},
	} {
		run, err := tryRun(t, weir.Config{}, "nodes: {p: {type: "+c.node+"}}", c.input)
		if err != nil || (run.Status == weir.Completed) != c.standsIn {
			t.Fatalf("%+v: only a real call has a gate, and got %+v, %v", c, run, err)
		}
		want := `{"p":{"by":"stand-in","test_note":"Nothing was paid."}}`
		if !c.standsIn {
			want, err = `{"p":{"by":"bank"}}`, run.Answer(t.Context(), run.Questions[0].ID, true)
		}
		if got := value.JSON(run.Results); err != nil || got != want {
			t.Errorf("%+v: %s, %v", c, got, err)
		}
	}
}

func TestAChoiceThatCannotBeKeptIsRefused(t *testing.T) {
	if _, err := tryRun(t, weir.Config{}, "nodes: {p: {type: pay_always, test: stand_in}}", weir.Input{Test: true}); err == nil || !strings.Contains(err.Error(), "inTest") {
		t.Errorf("a node without a stand-in: %v", err)
	}
	if _, err := tryRun(t, weir.Config{}, "nodes: {p: {type: pay}}", weir.Input{StandIns: "some"}); err == nil {
		t.Error("an unknown choice was taken")
	}
	other := node.StandIn(func(context.Context, struct{}) (struct{}, error) { return struct{}{}, nil })
	if _, err := weir.Open(weir.Config{Nodes: []*node.Processor{node.New("odd", payBy("bank"), other)}}); err == nil || !strings.Contains(err.Error(), `"odd": its stand-in has other`) {
		t.Errorf("a stand-in of another shape: %v", err)
	}
}

func TestTheHookSeesEachOutputOfATestAndOfItsChildren(t *testing.T) {
	child, err := workflow.Parse("child.yaml", []byte("nodes: {p: {type: pay}}\noutputs: {by: p.by}"))
	if err != nil {
		t.Fatal(err)
	}
	var seen []string
	config := weir.Config{Workflows: []*workflow.Workflow{child}, OutputHook: func(_ context.Context, o weir.Output) (*value.Object, error) {
		seen = append(seen, fmt.Sprintf("%s %s %s %v %v", o.WorkflowID, o.NodeID, o.NodeType, o.Test, o.StoodIn))
		if o.StoodIn {
			return value.ObjectOf("by", o.Values.Text("by")+", seen"), nil
		}
		o.Values.Delete("by") // It is the hook's own copy.
		return nil, nil
	}}
	run, err := tryRun(t, config, "nodes: {c: {type: flowdrop_workflow_child}}\noutputs: {by: c.by}", weir.Input{Test: true})
	if want := []string{"child p pay true true", "w c flowdrop_workflow_child true false"}; err != nil || run.Outputs.Text("by") != "stand-in, seen" || !slices.Equal(seen, want) {
		t.Errorf("%+v, %v, having seen %q", run, err, seen)
	}
}

func TestTheHookCanFailAJob(t *testing.T) {
	config := weir.Config{OutputHook: func(_ context.Context, o weir.Output) (*value.Object, error) {
		return nil, &node.Error{Code: "vetoed", Message: fmt.Sprint("test: ", o.Test)}
	}}
	_, err := tryRun(t, config, "nodes: {p: {type: pay, confirm: false}}", weir.Input{})
	if failure, _ := errors.AsType[*weir.Failure](err); failure == nil || failure.Code != "vetoed" || failure.Message != "test: false" {
		t.Error(err)
	}
}

func TestATagStaysTextInAMail(t *testing.T) {
	s := smtptest.Start(t, smtptest.Options{})
	const name = "<b>Ada</b> & \"co\"\nBcc: eve@example.com"
	_, err := tryRun(t, weir.Config{SMTP: weir.SMTP(s.Settings())}, `
inputs: {name: }
nodes:
  m: {type: send_email, confirm: false, config: {to: {name: "{{ inputs.name }}", address: ada@example.com}, subject: "Hi {{ inputs.name }}", html: "<p>{{ inputs.name }}</p>"}}
`, weir.Input{Values: map[string]any{"name": name}})
	if err != nil {
		t.Fatal(err)
	}
	if m := s.Messages()[0]; len(m.Recipients) != 1 || m.Subject != "Hi "+strings.ReplaceAll(name, "\n", " ") || !strings.HasPrefix(m.HTML, "<p>&lt;b&gt;Ada&lt;/b&gt; &amp; &#34;co") {
		t.Errorf("%+v", m)
	}
}
