package weir_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

type squaresOut struct {
	Collection node.Collection `json:"collection"`
}

func findSquares(context.Context, struct{}) (squaresOut, error) {
	return squaresOut{node.Collection{Count: 1_000_000, Handle: "squares"}}, nil
}

func TestAHostsCollectionIsLimitedListedAndWalked(t *testing.T) {
	loaded := 0
	square := node.ProvidesCollection(func(_ context.Context, handle any, i int) (any, bool, error) {
		loaded++
		return map[string]int{"n": i * i}, handle == "squares", nil
	})
	app, err := weir.Open(weir.Config{Nodes: []*node.Processor{node.New("squares", findSquares, square, node.ResolvesFlowTags)}})
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	const loop = "each: {type: foreach}, keep: {type: text_output}}, edges: [find.trigger -> each.trigger, each.current_item -> keep.text, keep.text -> each.loop_back]"
	for _, c := range []struct {
		config, rest, want string
		loads              int
	}{
		{"", "}, outputs: {count: find.count}", `{"count":1000000}`, 0},
		{"limit: 2, include_data: true", "}, outputs: {items: find.items}", `{"items":[{"n":0},{"n":1}]}`, 2},
		{"include_data: true", "}", "too_many_rows", 0},
		{"limit: 4", "all: {type: collection_totals, config: {field: n}}}, edges: [find.trigger -> all.trigger], outputs: {sum: all.sum, max: all.max}", `{"sum":14,"max":9}`, 4},
		{"limit: 3", loop + ", outputs: {all: each.collected_results}", `{"all":["{\"n\":0}","{\"n\":1}","{\"n\":4}"]}`, 3},
	} {
		loaded = 0
		w, err := workflow.Parse("w.yaml", []byte("{nodes: {find: {type: squares, config: {"+c.config+"}}, "+c.rest+"}"))
		if err != nil {
			t.Fatal(err)
		}
		run, err := app.Run(t.Context(), w, weir.Input{})
		got := fmt.Sprint(err)
		if failure, failed := errors.AsType[*weir.Failure](err); failed {
			got = failure.Code
		} else if err == nil {
			got = value.JSON(run.Outputs)
		}
		if got != c.want || loaded != c.loads {
			t.Errorf("%s: got %s after loading %d rows", c.config, got, loaded)
		}
	}
}

func TestAProviderThatContradictsItselfIsNamedAtStartUp(t *testing.T) {
	rows := node.ProvidesCollection(func(context.Context, any, int) (any, bool, error) { return nil, false, nil })
	for want, contract := range map[string]node.Contract{"ResolvesFlowTags": rows, `no output "entry"`: node.ProvidesEntry, `no output "form_id"`: node.ProvidesForm} {
		_, err := weir.Open(weir.Config{Nodes: []*node.Processor{node.New("faulty", findSquares, contract)}})
		if err == nil || !strings.Contains(err.Error(), `"faulty"`) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
