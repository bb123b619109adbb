package api_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const runCommands service.Permission = "run commands"

type command struct {
	Command string `json:"command"`
	Comment string `json:"comment"`
}

// startWithShell returns a server with a gated node, and a user who lacks only its permission.
func startWithShell(t *testing.T) (s *servertest.Server, limited *servertest.Client) {
	t.Helper()
	shell := node.New("shell", func(_ context.Context, in command) (command, error) { return in, nil },
		node.NeedsPermission{Permission: string(runCommands), Open: []string{"comment"}}, node.ResolvesFlowTags)
	s = servertest.Start(t, servertest.Options{Options: local.Options{Processors: []*node.Processor{shell}}})
	return s, s.Holding(allBut(s, runCommands)...)
}

func allBut(s *servertest.Server, lacking ...service.Permission) []service.Permission {
	return slices.DeleteFunc(s.Service.Held(service.System), func(p service.Permission) bool {
		return p == service.Administer || slices.Contains(lacking, p)
	})
}

func documentOf(s *servertest.Server, text string) *value.Object {
	s.T.Helper()
	document := s.Do("POST /api/v1/convert", value.ObjectOf("text", text, "to", "flowdrop")).Is(http.StatusOK).Body.Object("document")
	document.Set("name", document.Text("id"))
	return document
}

func importOf(text string) *value.Object {
	return value.ObjectOf("files", []any{value.ObjectOf("name", "test.yaml", "text", text)})
}

// writing lists the permissions of which any route that stores or tests a workflow needs one.
var writing = []service.Permission{service.CreateWorkflows, service.EditWorkflows, service.PublishWorkflows, service.ExecuteWorkflows}

// unguarded lists the routes that need one of those, and can bring in no node.
var unguarded = []string{
	"POST /api/v1/workflows/*/unpublish",
	"POST /api/v1/preview",
	"POST /api/v1/files",
	"POST /api/v1/bulk/retry", // It runs only what has been published.
	"POST /api/v1/workflows/*/hooks/*/regenerate", "POST /api/v1/workflows/*/nodes/*/listeners", "DELETE /api/v1/workflows/*/nodes/*/listeners/*",
	"POST /api/v1/workflows/*/chat/messages", "DELETE /api/v1/workflows/*/chat/messages",
	"POST /api/v1/workflows/*/chat/messages/*/proposed",
	"POST /api/flowdrop/workflows/*/chat/messages", "DELETE /api/flowdrop/workflows/*/chat/messages",
	"DELETE /mcp",
	"POST /mcp", // It can, and package mcp tries each of its tools.
	"POST /api/flowdrop-runtime/snapshot",
	"POST /api/flowdrop-runtime/snapshots",
	"POST /api/flowdrop/workflow/*/run",
}

const misspeltShell = `{"id": "slip", "nodes": [{"id": "run", "data": {"metadata": {"node_type_id": "shel"}}}]}`

// gatedCase is a workflow whose version 1 and draft have a gated node, and whose published version has none.
type gatedCase struct {
	id, text, testRun string
	document, fresh   *value.Object
	revision          int64
}

func newGatedCase(s *servertest.Server, id string) *gatedCase {
	c := &gatedCase{id: id, text: `{id: ` + id + `, nodes: {run: {type: shell, config: {command: ls}}}}`}
	c.document, c.fresh = documentOf(s, c.text), documentOf(s, strings.Replace(c.text, id, id+"_new", 1))
	s.Publish(c.text)
	s.Publish(`{id: ` + id + `, nodes: {run: {type: logger}}}`)
	c.revision = s.Get("/api/v1/workflows/" + id).At("revision").(int64)
	c.testRun = s.Do("POST /api/v1/workflows/"+id+"/runs", value.ObjectOf("draft", true, "document", c.document, "wait", true)).Is(http.StatusOK).String("id")
	return c
}

// signed returns a trusted bundle of a gated workflow that is not on the server.
func signed(s *servertest.Server, c *gatedCase) string {
	s.Publish(strings.Replace(c.text, c.id, c.id+"_new", 1))
	defer s.Do("DELETE /api/v1/workflows/"+c.id+"_new", nil)
	return s.Get("/api/v1/workflows/" + c.id + "_new/bundle").String("text")
}

func TestEveryWayToBringInAGatedNodeNeedsItsPermission(t *testing.T) {
	t.Parallel()
	s, limited := startWithShell(t)
	trusted := s.Holding(allBut(s)...)
	saveDraft := func(c *gatedCase) *value.Object {
		return value.ObjectOf("revision", c.revision, "document", c.document)
	}
	drafted := func(c *gatedCase) { s.Do("PUT /api/v1/workflows/"+c.id+"/draft", saveDraft(c)).Is(http.StatusOK) }
	draftSession := func(c *gatedCase) string {
		return s.Do("POST /api/v1/sessions", value.ObjectOf("workflow_id", c.id, "draft", true)).Is(http.StatusCreated).String("id")
	}
	// Each way returns what fills its route's first wildcard, and the body.
	ways := map[string][]func(*gatedCase) (string, any){
		"POST /api/v1/import":           {func(c *gatedCase) (string, any) { return "", importOf(c.text) }},
		"POST /api/v1/workflows":        {func(c *gatedCase) (string, any) { return "", value.ObjectOf("document", c.fresh) }},
		"PUT /api/v1/workflows/*/draft": {func(c *gatedCase) (string, any) { return c.id, saveDraft(c) }},

		"POST /api/flowdrop/workflows/import": {func(c *gatedCase) (string, any) { return "", signed(s, c) }},
		"POST /api/v1/bundles":                {func(c *gatedCase) (string, any) { return "", value.ObjectOf("text", signed(s, c)) }},
		"POST /api/v1/workflows/*/migrate": {
			func(c *gatedCase) (string, any) {
				return c.id, `{"operations": [{"op": "replace_node_type", "node": "run", "type": "shell"}]}`
			},
			func(c *gatedCase) (string, any) { // Only the draft has such a node.
				drafted(c)
				return c.id, `{"operations": [{"op": "set_setting", "of_type": "shell", "setting": "command", "value": "rm"}]}`
			},
			func(c *gatedCase) (string, any) { // What is published changes too, and harmlessly.
				drafted(c)
				return c.id, `{"operations": [{"op": "set_setting", "of_type": "shell", "setting": "command", "value": "rm"}, {"op": "set_run_setting", "setting": "timeout", "value": 9}]}`
			},
		},
		"POST /api/v1/remedy": {func(*gatedCase) (string, any) {
			return "", `{"document": ` + misspeltShell + `, "problem": "R9_NODE_TYPE_UNKNOWN:node.run", "remedy": "replace_type"}`
		}},
		"POST /api/flowdrop/workflow/*/remedy": {func(c *gatedCase) (string, any) {
			return c.id, `{"draft": ` + misspeltShell + `, "code": "R9_NODE_TYPE_UNKNOWN", "target": "node.run", "remedy": "replace_type"}`
		}},

		"POST /api/v1/workflows/*/publish":            {func(c *gatedCase) (string, any) { drafted(c); return c.id, nil }},
		"POST /api/v1/workflows/*/versions/*/restore": {func(c *gatedCase) (string, any) { return c.id, nil }},
		"POST /api/v1/workflows/*/runs": {
			func(c *gatedCase) (string, any) { drafted(c); return c.id, `{"draft": true}` },
			func(c *gatedCase) (string, any) { return c.id, value.ObjectOf("draft", true, "document", c.document) },
		},
		"POST /api/flowdrop/workflows":  {func(c *gatedCase) (string, any) { return "", c.fresh }},
		"PUT /api/flowdrop/workflows/*": {func(c *gatedCase) (string, any) { return c.id, c.document }},

		"POST /api/flowdrop-1.4/workflows": {func(c *gatedCase) (string, any) { return "", c.fresh }},
		"PUT /api/flowdrop-1.4/workflows/*": {
			func(c *gatedCase) (string, any) { return c.id, c.document },
			func(c *gatedCase) (string, any) { return c.id + "_new", c.fresh },
		},
		"POST /api/v1/sessions/*/turns": {
			func(c *gatedCase) (string, any) { drafted(c); return draftSession(c), `{}` },
			func(c *gatedCase) (string, any) { return draftSession(c), value.ObjectOf("document", c.document) },
		},
		"POST /api/v1/runs/*/rerun": {
			func(c *gatedCase) (string, any) { return c.testRun, nil },
			func(c *gatedCase) (string, any) { drafted(c); return c.testRun, `{"version": "current"}` },
		},
	}
	cases := 0
	for _, route := range s.Router.Routes() {
		name := callOf(route, "*")
		writes := route.Method != http.MethodGet && slices.ContainsFunc(route.Need, func(p service.Permission) bool { return slices.Contains(writing, p) })
		if writes && ways[name] == nil && !slices.Contains(unguarded, name) {
			t.Errorf("%s may bring in a node: add a way to try it, or list it as unguarded", name)
		}
		for _, way := range ways[name] {
			cases++
			id, body := way(newGatedCase(s, "gated"+value.Text(int64(cases))))
			call := strings.ReplaceAll(strings.Replace(name, "*", id, 1), "*", "1")
			if reply := limited.Do(call, body); name == "POST /api/v1/import" {
				reply.Has("items.0.error_code", `"NODE_FORBIDDEN"`)
			} else {
				reply.Refused(http.StatusForbidden, "NODE_FORBIDDEN")
			}
			if reply := trusted.Do(call, body); reply.Status >= http.StatusMultipleChoices || strings.Contains(reply.Text, `"error_code"`) {
				t.Errorf("%s refuses one who has the permission: %s", call, reply.Text)
			}
		}
		delete(ways, name)
	}
	for name := range ways {
		t.Errorf("there is no route %s", name)
	}
}

func TestOnlyAChangeToAGatedNodeNeedsItsPermission(t *testing.T) {
	t.Parallel()
	s, limited := startWithShell(t)
	const original = `
id: gated
nodes:
  one: {type: text_input, label: Source, config: {defaultValue: a}}
  two: {type: text_input, label: Spare, config: {defaultValue: b}}
  run: {type: shell, config: {command: 'echo {{ "Source".text }}', comment: first}}
edges:
  - one.trigger -> run.trigger
  - two.trigger -> run.trigger
`
	for _, c := range []struct {
		refused bool
		edit    []string
	}{
		{false, []string{"first", "second"}},
		{false, []string{"Value: b", "Value: c"}},
		{false, []string{"  run:", "  log: {type: logger}\n  run:"}},
		{true, []string{"echo", "rm"}},
		{true, []string{"edges:", "edges:\n  - two.text -> run.command"}},
		{true, []string{"edges:", "inputs: {what: run.command}\nedges:"}},
		{true, []string{"label: Source", "label: Spare", "label: Spare", "label: Source"}},
		{true, []string{"  run:", "  again: {type: shell}\n  run:"}},
	} {
		s.Publish(original)
		reply := limited.Do("POST /api/v1/import", importOf(strings.NewReplacer(c.edit...).Replace(original))).Is(http.StatusOK)
		if c.refused && reply.String("items.0.error_code") != "NODE_FORBIDDEN" || !c.refused && reply.String("items.0.outcome") != "imported" {
			t.Errorf("%q: %s", c.edit, reply.Text)
		}
	}
	limited.Run("gated", "{}").Has("status", `"completed"`)

	limited.Publish(`{id: sly, nodes: {each: {type: map, config: {items: [1], workflow: {nodes: {run: {type: shell}}}}}}}`)
	if reply := limited.Run("sly", "{}").Has("status", `"failed"`); !strings.Contains(reply.Text, string(runCommands)) {
		t.Errorf("an inline workflow gets past the guard: %s", reply.Text)
	}
	if catalogue := limited.Get("/api/v1/node-types").Text; !strings.Contains(catalogue, `"available":false,"requires":"run commands"`) {
		t.Error("the catalogue does not mark the type")
	}
}
