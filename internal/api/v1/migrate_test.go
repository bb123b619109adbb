package v1_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/graphtest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type oldWord struct {
	Word string `json:"word"`
}

type newWord struct {
	Text   string `json:"text"`
	Suffix string `json:"suffix" default:"!"`
}

func TestMigrations(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MIG-1", "MIG-2", "MIG-3", "MIG-4", "MIG-5", "MIG-6", "MIG-7")
	s := servertest.Start(t, servertest.Options{Options: local.Options{Processors: []*node.Processor{
		node.New("old", func(_ context.Context, in oldWord) (oldWord, error) { return in, nil }, node.ResolvesFlowTags),
		node.New("new", func(_ context.Context, in newWord) (newWord, error) { return newWord{Text: in.Text + in.Suffix}, nil }, node.ResolvesFlowTags),
	}}})
	const chain = `{id: %s, nodes: {a: {type: old, config: {word: hi}}, b: {type: old}, c: {type: old, config: {word: '<{{ "b".word }}>'}}},
		edges: [a.word -> b.word, b.trigger -> c.trigger], outputs: {said: b.word, tagged: c.word}}`
	migrate := func(c *servertest.Client, id, operations string, more ...any) *servertest.Reply {
		return c.Do("POST /api/v1/workflows/"+id+"/migrate", value.ObjectOf(append(more, "operations", graphtest.Parse(t, "["+operations+"]"))...))
	}
	const replace = `{op: replace_node_type, node: b, type: new, inputs: {word: text}, outputs: {word: text}}`
	const insert = `{op: insert_node_between, node: x, type: new, from: a.word, to: b.word, input: text, output: text, config: {suffix: "?"}}`

	s.Publish(fmt.Sprintf(chain, "kept"))
	stored := s.Stored()
	for operations, code := range map[string]string{
		`{op: set_setting, node: a, setting: word, value: 5}`:                  "R6_CONFIG_INVALID",
		`{op: set_setting, node: a, setting: wrod, value: x}`:                  "R6_CONFIG_UNKNOWN",
		`{op: rename_port, node: a, side: outputs, port: word, name: wrod}`:    "R7_EDGE_PORT_MISSING",
		`{op: remove_node, node: b}`:                                           "TAG_NOT_UPSTREAM",
		`{op: replace_node_type, node: b, type: new, outputs: {word: text}}`:   "PORT_UNMAPPED",
		`{op: replace_node_type, node: c, type: new}`:                          "PORT_UNMAPPED", // Only the interface uses it.
		`{op: replace_node_type, node: a, type: new}`:                          "PORT_UNMAPPED", // Only an edge does.
		`{op: replace_node_type, node: a, type: new, inputs: {word: text}}`:    "PORT_UNMAPPED",
		`{op: replace_node_type, node: a, type: new, outputs: {word: txet}}`:   "PORT_UNMAPPED",
		replace + `, {op: set_setting, node: a, setting: word, value: 5}`:      "R6_CONFIG_INVALID",
		strings.Replace(insert, `"?"`, "5", 1):                                 "R6_CONFIG_INVALID",
		`{op: add_edge, from: a.word, to: b.wrod}`:                             "R7_EDGE_PORT_MISSING",
		`{op: replace_node_type, node: b, type: neww}`:                         "TYPE_UNKNOWN",
		strings.Replace(insert, "node: x", "node: c", 1):                       "NODE_EXISTS",
		`{op: rewire, from: a.word, to: c.word, new_from: b.word}`:             "EDGE_MISSING",
		replace + `, {op: remove_setting, node: z, setting: word}, ` + replace: "NODE_MISSING",
	} {
		reply := migrate(s.Client, "kept", operations).Is(http.StatusOK).Has("outcome", `"refused"`).Has("problems.0.code", `"`+code+`"`)
		if code == "NODE_MISSING" {
			reply.Has("steps", `["applied","refused","skipped"]`)
		}
	}
	migrate(s.Client, "kept", `{op: insert_node_between, node: c, type: new, from: b.word, to: a.word, input: text, output: text}`).Has("problems.0.code", `"NODE_EXISTS"`)
	for _, unreadable := range []string{"", "5", `{op: explode}`, strings.Replace(insert, "node: x, ", "", 1), `{op: remove_edge, index: 0}`, `{op: remove_node, nod: a}`, `{op: remove_node, node: ""}`} {
		migrate(s.Client, "kept", unreadable).Refused(http.StatusBadRequest, "OPERATION_INVALID")
	}
	migrate(s.Client, "kept", replace, "dry_run", true).Has("outcome", `"applied"`)
	migrate(s.Client, "nowhere", replace).Refused(http.StatusNotFound, "WORKFLOW_NOT_FOUND")
	if s.Stored() != stored {
		t.Error("a refused migration, or a dry run, changed the store")
	}
	migrate(s.Holding(service.EditWorkflows), "kept", replace).Refused(http.StatusForbidden, "FORBIDDEN")

	for i, c := range []struct{ operations, outputs string }{
		{replace, `{"said":"hi!","tagged":"<hi!>"}`},
		{insert, `{"said":"hi?","tagged":"<hi?>"}`},
		{`{op: remove_node, node: c}`, `{"said":"hi"}`},
		{`{op: set_setting, node: a, setting: word, value: yo}`, `{"said":"yo","tagged":"<yo>"}`},
		{`{op: remove_setting, node: c, setting: word}, {op: add_edge, from: a.word, to: c.word}`, `{"said":"hi","tagged":"hi"}`},
		{`{op: rewire, from: a.word, to: b.word, new_to: c.word}, {op: set_setting, node: b, setting: word, value: own}`, `{"said":"own","tagged":"hi"}`},
		{`{op: remove_edge, from: a.word, to: b.word}`, `{"said":"","tagged":"<>"}`},
		{replace + `, {op: rename_port, node: b, side: inputs, port: text, name: suffix}`, `{"said":"hi","tagged":"<hi>"}`},
		{`{op: rename_setting, of_type: old, setting: word, name: text}, {op: replace_node_type, of_type: old, type: new, inputs: {word: text}, outputs: {word: text}}`, `{"said":"hi!!","tagged":"<hi!!>!"}`},
	} {
		id := fmt.Sprint("case", i)
		s.Publish(fmt.Sprintf(chain, id))
		migrate(s.Client, id, c.operations).Has("outcome", `"applied"`).Has("version", "2")
		stored := s.Stored()
		if migrate(s.Client, id, c.operations).Has("outcome", `"noop"`); s.Stored() != stored {
			t.Errorf("%s: a second run changed the store", c.operations)
		}
		s.Run(id, "{}").Has("outputs", c.outputs)
	}

	s.Publish(`{id: asked, inputs: {given: a.word}, nodes: {a: {type: old}}}`)
	migrate(s.Client, "asked", `{op: replace_node_type, node: a, type: new}`).Has("problems.0.code", `"PORT_UNMAPPED"`)
	migrate(s.Client, "asked", `{op: replace_node_type, node: a, type: new, inputs: {word: text}}`).Has("outcome", `"applied"`)
	migrate(s.Client, "asked", `{op: replace_node_type, node: a, type: text_output}`).Has("outcome", `"applied"`) // Both have "text".
	for _, operation := range []string{`{op: set_run_setting, setting: timeout, value: 60}`, `{op: expose_port, node: a, side: outputs, port: text}`} {
		migrate(s.Client, "asked", operation).Has("outcome", `"applied"`)
		migrate(s.Client, "asked", operation).Has("outcome", `"noop"`).Has("steps", `["noop"]`)
	}

	// What only the draft refuses is not made to the published version either.
	s.Publish(fmt.Sprintf(chain, "split"))
	split := s.Get("/api/v1/workflows/split")
	shortened := split.Body.Object("document")
	shortened.Set("nodes", shortened.List("nodes")[:1])
	s.Do("PUT /api/v1/workflows/split/draft", value.ObjectOf("revision", split.At("revision"), "document", shortened)).Is(http.StatusOK)
	stored = s.Stored()
	if migrate(s.Client, "split", replace).Has("outcome", `"refused"`); s.Stored() != stored {
		t.Error("a migration that the draft refused changed the store")
	}

	// The draft follows, and keeps its dangling edge with no id. No default is filled in (MIG-7).
	draft := s.Get("/api/v1/workflows/kept")
	document, dangling := draft.Body.Object("document"), value.ObjectOf("source", "a", "target", "gone")
	document.Set("edges", append(document.List("edges"), dangling))
	s.Do("PUT /api/v1/workflows/kept/draft", value.ObjectOf("revision", draft.At("revision"), "document", document)).Is(http.StatusOK)
	migrate(s.Client, "kept", replace).Has("version", "2")
	after := s.Get("/api/v1/workflows/kept").Has("has_draft", "true").Has("document.edges.2", dangling.String()).Has("document.nodes.1.data.metadata.node_type_id", `"new"`)
	if after.At("document.nodes.1.data.config.suffix") != nil {
		t.Errorf("a default was stored: %s", after.Text)
	}
	s.Run("kept", "{}").Has("outputs.said", `"hi!"`)
}
