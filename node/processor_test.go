package node_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// mirror is a node that outputs its parameters.
func mirror[T any](contracts ...node.Contract) *node.Processor {
	return node.New("mirror", func(_ context.Context, in T) (T, error) { return in, nil }, contracts...)
}

func object(t *testing.T, text string) *value.Object {
	t.Helper()
	return graphtest.Parse(t, text).(*value.Object)
}

func TestTagsMakeTheSchema(t *testing.T) {
	type shared struct {
		MaxLength int `json:"maxLength" default:"3" initial:"5" min:"1" max:"9" group:"advanced"`
	}
	p := mirror[struct {
		shared
		Mode    string   `json:"run_mode" node:"required,setting" enum:"a,b" default:"a" doc:"How."`
		Code    string   `node:"verbatim,hidden" title:"Source" min:"1" pattern:"^x" format:"multiline"`
		Turns   []string `json:"turns" node:"port" max:"2" lane:"messages"`
		Switch  bool     `json:"switch" node:"closed"`
		Skipped int      `json:"-"`
	}]()
	graphtest.Must(t, p.Err())
	graphtest.Same(t, "parameters", p.Parameters(), object(t, `
type: object
properties:
  maxLength: {type: integer, title: Max length, default: 3, x-initial: 5, minimum: 1, maximum: 9, x-group: advanced, configurable: true, connectable: true}
  run_mode: {type: string, title: Run mode, description: How., enum: [a, b], default: a, required: true, configurable: true, connectable: false}
  Code: {type: string, title: Source, minLength: 1, pattern: ^x, format: multiline, x-flow-tags: false, x-exposed-by-default: false, configurable: true, connectable: true}
  turns: {type: array, items: {type: string}, title: Turns, maxItems: 2, x-data-type: messages, configurable: false, connectable: true}
  switch: {type: boolean, title: Switch, configurable: false, connectable: false}`))
	outputs := p.Outputs().Object("properties")
	graphtest.Same(t, "order", outputs.Keys(), []string{"maxLength", "run_mode", "Code", "turns", "switch"})
	graphtest.Same(t, "a closed output", outputs.Get("switch"), object(t, "{type: boolean, title: Switch, exposed: false}"))
}

type tree struct {
	Name string `json:"name" node:"required"`
	Kids []tree `json:"kids,omitempty"`
}

type mode string

type everything struct {
	Small  int8           `json:"small,omitzero"`
	Big    uint64         `json:"big,omitzero"`
	Ratio  float32        `json:"ratio,omitzero"`
	Maybe  *int           `json:"maybe"`
	Mode   mode           `json:"mode,omitzero"`
	Bytes  []byte         `json:"bytes,omitzero"`
	When   time.Time      `json:"when,omitzero"`
	Counts map[string]int `json:"counts,omitzero"`
	Object *value.Object  `json:"object,omitzero"`
	List   []any          `json:"list,omitzero"`
	Any    any            `json:"any,omitzero"`
	Trees  []tree         `json:"trees,omitzero"`
	Rest   *value.Object  `node:"dynamic"`
}

func TestGoTypesMakeSchemaTypes(t *testing.T) {
	schemas, got := mirror[everything]().Parameters().Object("properties"), &value.Object{}
	for name := range schemas.All() {
		got.Set(name, schemas.Object(name).Get("type"))
	}
	graphtest.Same(t, "types", got, object(t, `{small: integer, big: integer, ratio: number, maybe: integer, mode: string, bytes: string,
  when: null, counts: object, object: object, list: array, any: null, trees: array}`))
	graphtest.Same(t, "a tree's required members", schemas.Object("trees").Object("items").Get("required"), []string{"name"})
}

func TestValuesPassThroughStructs(t *testing.T) {
	for given, want := range map[string]string{
		`{"small":-128,"big":9007199254740993,"ratio":0.5,"maybe":0,"mode":"a","bytes":"aGk=","when":"2026-01-31T12:00:00Z","counts":{"a":1}}`: "",
		`{"maybe":null,"object":{"z":1,"a":2},"list":[1,1.5,null],"any":{"z":9007199254740993,"a":[]}}`:                                        "",
		`{"maybe":null,"trees":[{"name":"a","kids":[{"name":"b"}]}],"z":1,"a":null}`:                                                           "",
		`{"small":null,"object":[],"counts":[]}`:                                                                                               `{"maybe":null}`,
	} {
		if want == "" {
			want = given
		}
		got, err := mirror[everything]().Run(t.Context(), object(t, given))
		if err != nil || got.String() != want {
			t.Errorf("got %s (%v), want %s", got, err, want)
		}
	}
}

func TestANullNumberTakesItsDefault(t *testing.T) {
	type limits struct {
		Turns int      `json:"turns" default:"25"`
		Rate  float64  `json:"rate" default:"0.5"`
		Heat  *float64 `json:"heat" default:"0.7"`
		Any   any      `json:"any" default:"1"`
		Text  string   `json:"text" default:"a"`
		On    bool     `json:"on" default:"true"`
	}
	p := mirror[limits](node.HasInboundToken, node.HandlesInboundRequest(func(_ context.Context, settings *value.Object, _ *node.Request) (node.Verdict, error) {
		return node.Verdict{Event: settings}, nil
	}))
	given := object(t, "{turns: null, rate: null, heat: null, any: null, text: null, on: null}")
	got, err := p.Run(t.Context(), given)
	graphtest.Must(t, err)
	graphtest.Same(t, "in a run", got, object(t, `{turns: 25, rate: 0.5, heat: null, any: null, text: "", on: false}`))
	verdict, err := p.HandleRequest(t.Context(), given, nil)
	graphtest.Must(t, err)
	graphtest.Same(t, "before it, and as given", []any{verdict.Event.Get("turns"), given.Get("turns")}, []any{25, nil})
}

func wantFailure(t *testing.T, err error, code, says string) {
	t.Helper()
	if failure, ok := errors.AsType[*node.Error](err); !ok || failure.Code != code || !strings.Contains(failure.Message, says) {
		t.Errorf("got %v, want %s, saying %q", err, code, says)
	}
}

func TestAValueThatDoesNotFitIsNamed(t *testing.T) {
	for given, says := range map[string]string{
		"small: 128":                     "at small",
		"big: -1":                        "at big",
		"maybe: 1.5":                     "at maybe",
		"when: soon":                     "at when",
		"trees: {a: 1}":                  "at trees: expected a list",
		"trees: [a]":                     "at trees.0: expected an object",
		"trees: [{name: a}, {name: []}]": "at trees.1.name",
	} {
		_, err := mirror[everything]().Run(t.Context(), object(t, given))
		wantFailure(t, err, "invalid_parameter", says)
	}
}

func TestAnOutputThatIsNotJSONIsNamed(t *testing.T) {
	for _, bad := range []any{math.NaN(), make(chan int), "\xff"} {
		typed := node.New("t", func(context.Context, struct{}) (everything, error) { return everything{List: []any{1, bad}}, nil })
		untyped := node.NewUntyped("t", nil, nil, func(context.Context, *value.Object) (*value.Object, error) {
			outputs := &value.Object{}
			outputs.Set("list", []any{1, bad})
			return outputs, nil
		})
		for _, p := range []*node.Processor{typed, untyped} {
			_, err := p.Run(t.Context(), nil)
			wantFailure(t, err, "invalid_output", "at list.1")
		}
	}
}

func TestOutputsSurviveAStopButNoOtherError(t *testing.T) {
	for returned, want := range map[error]any{fmt.Errorf("done: %w", node.ErrStop): "kept", errors.New("failed"): nil} {
		outputs, err := node.New("t", func(context.Context, struct{}) (tree, error) { return tree{Name: "kept"}, returned }).Run(t.Context(), nil)
		if !errors.Is(err, returned) || outputs.Get("name") != want {
			t.Errorf("%v: got %s, %v", returned, outputs, err)
		}
	}
}

func TestMistakesInADeclaration(t *testing.T) {
	type named struct {
		A int `json:"a"`
	}
	for says, p := range map[string]*node.Processor{
		"is not a struct":           mirror[string](),
		"cannot be written as JSON": mirror[struct{ C chan int }](),
		`"a" is used twice`: mirror[struct {
			named
			B int `json:"a,omitzero"`
		}](),
		`unknown flag "optional"`: mirror[struct {
			A int `node:"optional"`
		}](),
		"default is not JSON": mirror[struct {
			A int `default:"ten"`
		}](),
		"min does not apply": mirror[struct {
			A bool `min:"1"`
		}](),
		"a dynamic field must be": mirror[struct {
			A map[string]any `node:"dynamic"`
		}](),
	} {
		if err := p.Err(); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestListedPorts(t *testing.T) {
	testkit.Covers(t, "DYN-1", "DYN-3")
	p := mirror[struct {
		Inputs []node.Port `json:"dynamicInputs"`
	}]()
	settings := object(t, `{dynamicInputs: [{name: a, required: true}, {name: ""}, 5], dynamicOutputs: [{name: b, value: x}], branches: [{name: "0"}, {}]}`)
	graphtest.Same(t, "ports", p.Ports(settings), node.Ports{
		Inputs: []node.Port{{Name: "a", Required: true}}, Outputs: []node.Port{{Name: "b", Value: "x"}}, Branches: []string{"0"},
	})
	graphtest.Same(t, "without a list", mirror[tree]().Ports(settings), node.Ports{})
}

func TestADeclaredOutputBeatsADynamicOne(t *testing.T) {
	testkit.Covers(t, "DYN-5")
	type out struct {
		Own  string        `json:"own"`
		Rest *value.Object `node:"dynamic"`
	}
	p := node.New("t", func(context.Context, struct{}) (out, error) {
		return out{"declared", object(t, "{own: dynamic, more: 1}")}, nil
	})
	got, err := p.Run(t.Context(), &value.Object{})
	graphtest.Must(t, err)
	graphtest.Same(t, "outputs", got, object(t, "{own: declared, more: 1}"))
}

func TestWhatIsSafeToRepeat(t *testing.T) {
	reads := node.IdempotentWhen(func(params *value.Object) bool { return params.Text("name") == "read" })
	safe := func(name string, contracts ...node.Contract) bool {
		return mirror[tree](contracts...).SafeToRepeat(value.ObjectOf("name", name))
	}
	graphtest.Same(t, "safe", []bool{
		safe(""), safe("", node.HasSideEffects), safe("", node.HasSideEffects, node.Idempotent),
		safe("read", node.HasSideEffects, reads), safe("write", node.HasSideEffects, reads),
	}, []bool{true, false, true, true, false})
}
