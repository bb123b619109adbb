package v1_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func TestPreview(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	for _, c := range []struct{ name, body, want string }{
		{"an expression", `{"engine":"expression_language","text":"order.net * 2","data":{"order":{"net":21}}}`, `{"text":"42","type":"integer"}`},
		{
			"digits and order", `{"engine":"property_path","text":"a","data":{"a":{"z":9007199254740993,"10":1,"2":2}}}`,
			`{"text":"{\"z\":9007199254740993,\"10\":1,\"2\":2}","type":"object"}`,
		},
		{"a template", `{"engine":"twig","text":"{{ a }}","data":{"a":"'"}}`, `{"text":"'","type":"string"}`},
		{"an escaped template", `{"engine":"twig","autoescape":true,"text":"{{ a|length }}{{ a }}","data":{"a":"'"}}`, `{"text":"1&#039;","type":"string"}`},
		{"a whole tag", `{"text":"{{ \"My list\".items }}","data":{"node":{"My list":{"items":[1]}}}}`, `{"text":"[1]","type":"array"}`},
		{"a tag in an address", `{"place":"url","text":"https://x.test/{{ inputs.q }}","data":{"inputs":{"q":"a b"}}}`, `{"text":"https://x.test/a%20b","type":"string"}`},
		{"a row", `{"place":"item","text":"{{ item.n }}","data":{"item":{"n":true}}}`, `{"text":"true","type":"boolean"}`},
		{"a tag that finds nothing", `{"text":"a{{ inputs.q }}b"}`, `{"text":"ab","type":"string"}`},
		{"a secret", `{"engine":"twig","text":"Bearer ${{ secrets.KEY }}"}`, `{"text":"Bearer secrets.KEY","type":"string"}`},
	} {
		if got := s.Do("POST /api/v1/preview", c.body).Is(http.StatusOK).Text; got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}

	if got := s.Do("POST /api/v1/preview", `{"engine":"expression_language","text":"nett","data":{"net":1}}`).Is(http.StatusOK).String("error"); !strings.Contains(got, "nett") {
		t.Errorf("the error %q does not name the unknown variable", got)
	}
	long := s.Do("POST /api/v1/preview", value.ObjectOf("text", strings.Repeat("é", 3000))).Has("cut", "true")
	if got := long.String("text"); got != strings.Repeat("é", 2000) {
		t.Errorf("a long result was cut to %d bytes", len(got))
	}
	s.As("").Do("POST /api/v1/preview", `{"text":""}`).Is(http.StatusUnauthorized)
}

func greeter(greeting string) string {
	return fmt.Sprintf(`{id: greeter, nodes: {first: {type: text_input, config: {data: %s}}, shout: {type: text_processor, config: {operation: uppercase}}},
  edges: [first.text -> shout.text], outputs: {text: shout.text}}`, greeting)
}

func documentOf(s *servertest.Server, text string) *value.Object {
	return s.Do("POST /api/v1/convert", value.ObjectOf("text", text, "to", "flowdrop")).Is(http.StatusOK).Body.Object("document")
}

func TestATestsDocumentAndPinsChangeNothingElse(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	s.Publish(greeter("live"))
	const launch = "POST /api/v1/workflows/greeter/runs"
	trial, pinned := documentOf(s, greeter("trial")), value.ObjectOf("first", value.ObjectOf("text", "pinned"))
	trial.Set("id", "another")

	tested := s.Do(launch, value.ObjectOf("wait", true, "draft", true, "document", trial)).Has("outputs.text", `"TRIAL"`)
	s.Get("/api/v1/runs/"+tested.String("id")).Has("workflow_id", `"greeter"`).Has("source", `"test"`)
	tested = s.Do(launch, value.ObjectOf("wait", true, "draft", true, "document", trial, "pinned", pinned)).Has("outputs.text", `"PINNED"`)
	s.Get("/api/v1/runs/"+tested.String("id")+"/jobs").Has("items.0.reused", "true")

	s.Do(launch, value.ObjectOf("document", trial)).Refused(http.StatusBadRequest, "DOCUMENT_NEEDS_DRAFT")
	s.Do(launch, value.ObjectOf("pinned", pinned)).Refused(http.StatusBadRequest, "PINNED_NEEDS_DRAFT")
	s.Run("greeter", "{}").Has("outputs.text", `"LIVE"`)
	s.Do(launch, `{"wait":true,"draft":true}`).Has("outputs.text", `"LIVE"`)
	s.Get("/api/v1/workflows/greeter").Has("revision", "1").Has("has_draft", "false")
}

func TestAVerdictNamesGatesAndAddedPorts(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	document := documentOf(s, `{id: gated, nodes: {
  pick: {type: condition, inputs: [count], config: {branches: [{name: many, value: count > 1}]}},
  post: {type: http_request, config: {url: "https://x.test", method: POST}},
  waived: {type: http_request, confirm: false, config: {url: "https://x.test", method: POST}}}}`)
	s.Do("POST /api/v1/validate", value.ObjectOf("document", document)).Has("valid", "true").
		Has("gates", `[{"node_id":"post","may_waive":true}]`).
		Has("ports.#", "1").Has("ports.0.inputs.0.name", `"count"`).Has("ports.0.branches", `["many","else"]`)
}
