package script_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

func TestScripts(t *testing.T) {
	app, err := weir.Open(weir.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer app.Close()
	const given = `{"id":9007199254740993,"z":1.5,"10":3,"2":[null,true,"ä"],"__proto__":{"x":1}}`
	data, _ := value.ParseJSON([]byte(given))
	for code, want := range map[string]string{
		"return inputs.data":                                             given,
		"inputs.data.z = 2; return inputs.data.z":                        "2",
		"return [inputs.data.id + 1n, inputs.data.x]":                    "[9007199254740994,null]",
		"return JSON.stringify([inputs.data.id])":                        `"[9007199254740993]"`,
		`return JSON.parse('{"n": 9007199254740995}')`:                   `{"n":9007199254740995}`,
		"return {a: undefined, d: new Date(0), h: 6 / 2}":                `{"d":"1970-01-01T00:00:00.000Z","h":3}`,
		"return [typeof require, typeof fetch].join()":                   `"undefined,undefined"`,
		"return 1 //# sourceMappingURL=file:///etc/passwd":               "1",
		"\nreturn inputs.data.id + 1":                                    "failed at line 2: TypeError: Cannot mix BigInt",
		"throw new Error('no stock')":                                    "failed at line 1: Error: no stock",
		"total = 1":                                                      "total is not defined",
		"\n\nreturn *;":                                                  "line 3:",
		"return {list: [0 / 0]}":                                         "the result.list.0 is NaN",
		"return 2n ** 64n":                                               "more than 64 bits",
		"return new Map([[1, 2]])":                                       "is a Map",
		"return (async () => 1)()":                                       "is a Promise",
		"return () => 1":                                                 "is a Function",
		"const a = {}; a.a = a; console.log(a); return a":                "holds itself",
		"return {get a() { throw new Error('late') }}":                   "Error: late",
		"const f = () => f(); f()":                                       "nested more than",
		"for (;;) try { for (;;); } catch {} finally {}":                 "longer than its timeout",
		"return {get a() { for (;;); }}":                                 "longer than its timeout",
		"throw {toString() { for (;;); }}":                               "longer than its timeout",
		"let a = [1]; for (let i = 0; i < 60; i++) a = [a, a]; return a": "longer than its timeout",
	} {
		timeout := 30.0
		if strings.Contains(want, "timeout") {
			timeout = 0.1
		}
		w, err := workflow.Parse("w.json", []byte(value.JSON(value.ObjectOf("inputs", value.ObjectOf("data", "js.data"), "outputs", value.ObjectOf("it", "js.result"),
			"nodes", value.ObjectOf("js", value.ObjectOf("type", "script", "inputs", []any{"data"}, "config", value.ObjectOf("code", code, "timeout", timeout)))))))
		if err != nil {
			t.Fatal(err)
		}
		run, err := app.Run(t.Context(), w, weir.Input{Values: map[string]any{"data": data}})
		if _, failed := errors.AsType[*weir.Failure](err); err != nil && (!strings.Contains(err.Error(), want) || !failed && want != "line 3:") || err == nil && value.JSON(run.Outputs.Get("it")) != want {
			t.Errorf("%s: got %v, %v; want %s", code, run, err, want)
		}
		if value.JSON(data) != given {
			t.Fatalf("%s changed its input", code)
		}
	}
}

func TestAScriptsLogIsOnItsJob(t *testing.T) {
	s := servertest.Start(t, servertest.Options{})
	s.Do("PUT /api/v1/secrets/KEY", `{"value": "hidden-value"}`)
	s.Publish(`
id: js
nodes:
  key: {type: text_input, config: {defaultValue: "${{ secrets.KEY }}"}}
  js:
    type: script
    inputs: [key]
    outputs: [large, small]
    config:
      code: |
        console.log('key', inputs.key, {a: [1n]});
        for (let i = 0; i < 2000; i++) console.warn(i);
        return {small: 1, smal: 2};
edges: [key.text -> js.key]
outputs: {small: js.small, large: js.large}`)
	run := s.Run("js", "{}").Has("outputs", `{"small":1,"large":null}`)
	s.Get("/api/v1/runs/"+run.String("id")+"/jobs?node=js").Has("items.0.warnings.#", "3").Has("items.0.logs.0", `"key <secret> {\"a\":[1]}"`).Has("items.0.logs.#", "1000")
}

func TestCancellingEndsAnEndlessScript(t *testing.T) {
	testkit.Covers(t, "H13")
	s := servertest.Start(t, servertest.Options{})
	s.Publish("{id: endless, nodes: {js: {type: script, config: {code: 'for (;;);', timeout: 600}}}}")
	run := s.Launch("endless", "{}")
	s.Await(run, "running")
	s.Do("POST /api/v1/runs/"+run+"/cancel", "{}").Is(http.StatusAccepted)
	s.Await(run, "cancelled")
}
