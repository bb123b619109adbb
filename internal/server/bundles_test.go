package server_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const importBundle = "POST /api/flowdrop/workflows/import"

func TestABundleBringsAllThatItsWorkflowUsesOrNothing(t *testing.T) {
	testkit.Covers(t, "STORE-9", "R9", "R4.d")
	from := servertest.Start(t, servertest.Options{})
	made := importing(from.Client, false, "loud.yml", loudType, "pets.yml", petsAPI, "form.yml", signupForm+"feed: https://feed.example/hidden\n",
		"child.yaml", `{inputs: {text: n.text}, nodes: {n: {type: loud, config: {operation: uppercase}}}, outputs: {text: n.text}}`,
		"side.yaml", `{nodes: {hook: {type: webhook_trigger, config: {auth: bearer, secret: written-in-the-open}}, pets: {type: api_pets__list}, list: {type: entity_query, config: {entity_type: signup}}}}`,
		"main.yaml", `{id: My-main, inputs: {text: n.text}, nodes: {n: {type: flowdrop_workflow_child}}, outputs: {text: n.text}}`,
		"whole.yaml", `{nodes: {a: {type: flowdrop_workflow_child}, b: {type: flowdrop_workflow_side}}}`)
	if outcomes(made) != strings.TrimSpace(strings.Repeat("imported ", 7)) {
		t.Fatal(made.Text)
	}
	bundle, whole := from.Get("/api/flowdrop/workflows/My-main/export").Has("payload.flow.id", `"my_main"`).Text, from.Get("/api/v1/workflows/whole/bundle").Has("notes.#", "2").String("text")
	for _, secret := range []string{made.String("items.4.hooks.0.token"), "written-in-the-open", "feed.example"} {
		if strings.Contains(whole, secret) {
			t.Errorf("the bundle holds %q", secret)
		}
	}
	key := from.Get("/api/v1/publishers").String("own_key")

	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		author := s.Holding(service.CreateWorkflows, service.PublishWorkflows)
		author.ID() // A token's first use is stored.
		asText := func(text string) *value.Object { return value.ObjectOf("text", text, "confirm_untrusted", true) }
		writesNothing(s, func() {
			s.Do(importBundle, bundle).Refused(http.StatusForbidden, "BUNDLE_UNTRUSTED").Has("error", `"Bundle publisher is not trusted"`).
				Has("signature.status", `"untrusted"`).Has("signature.public_key", value.JSON(key))
			author.Do(importBundle+"?confirm_untrusted=1", bundle).Refused(http.StatusForbidden, "BUNDLE_UNTRUSTED")
			s.Do(importBundle+"?confirm_untrusted=1", strings.Replace(bundle, "uppercase", "lowercase", 1)).Refused(http.StatusForbidden, "BUNDLE_TAMPERED")
			s.Do(importBundle, bundle[:len(bundle)/2]).Refused(http.StatusBadRequest, "INVALID_JSON")
			s.Do("POST /api/v1/bundles", asText(bundle[:len(bundle)/2])).Refused(http.StatusUnprocessableEntity, "UNSUPPORTED_FORMAT")
			s.Do(importBundle, bundle+strings.Repeat(" ", 8<<20)).Refused(http.StatusBadRequest, "BODY_TOO_LARGE")
			s.Do("POST /api/v1/bundles", value.ObjectOf("text", whole, "confirm_untrusted", true, "dry_run", true)).Has("items.#", "6")
		})
		s.Do("PUT /api/v1/publishers/staging", `{"public_key": "short"}`).Refused(http.StatusBadRequest, "INVALID_KEY")
		s.Do("PUT /api/v1/publishers/staging", value.ObjectOf("public_key", key)).Is(http.StatusOK)
		s.Publish(link("child", ""))
		writesNothing(s, func() {
			author.Do(importBundle, bundle).Refused(http.StatusForbidden, "FORBIDDEN") // It brings a node type.
			s.Do(importBundle, bundle).Refused(http.StatusConflict, "WORKFLOW_EXISTS").Has("details.#", "1")
		})
		s.Do("DELETE /api/v1/workflows/child", nil).Is(http.StatusNoContent)
		s.Do(importBundle, bundle).Is(http.StatusCreated).Has("data.id", `"my_main"`)
		s.Run("my_main", `{"text": "hi"}`).Has("outputs.text", `"HI"`)
		writesNothing(s, func() { s.Do(importBundle, bundle).Refused(http.StatusConflict, "WORKFLOW_EXISTS") })

		s.Do("DELETE /api/v1/publishers/staging", nil).Is(http.StatusNoContent)
		second := s.Do("POST /api/v1/bundles", asText(whole)).Is(http.StatusOK).Has("signature.status", `"untrusted"`).
			Has("items.3.missing.0.name", `"SIDE_HOOK_SECRET"`).Has("items.3.hooks.#", "1")
		if outcomes(second) != "unchanged imported unchanged imported imported imported" {
			t.Error(second.Text)
		}
		s.Get("/api/v1/forms/signup")
	})
}

func TestNoExportHoldsASecretThatIsWrittenIntoASetting(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	s.Publish(`{id: w, nodes: {hook: {type: webhook_trigger}, each: {type: map, config: {items: [1], workflow:
		{nodes: {rows: {type: sql_query, config: {database: "postgres://me:in-the-open@db.example/shop", query: SELECT 1}}}}}}}}`)
	token := s.Get("/api/v1/workflows/w/hooks").String("items.0.token")
	for _, reply := range []*servertest.Reply{
		s.Get("/api/v1/workflows/w/export"), s.Get("/api/v1/workflows/w/export?format=drupal&draft=true"), s.Get("/api/v1/workflows/w/bundle"),
		s.Do("POST /api/v1/convert", value.ObjectOf("text", value.JSON(s.Get("/api/v1/workflows/w").At("document")), "to", "flowdrop", "export", true)),
	} {
		if text := reply.Has("notes.#", "1").String("text"); strings.Contains(text, token) || strings.Contains(text, "in-the-open") || !strings.Contains(text, "secrets.W_ROWS_DATABASE") {
			t.Error(text)
		}
	}

	made := importing(s.Client, false,
		"shop.yml", `{id: shop, label: Shop, executor_plugin: "flowdrop_node_processor:http_request", parameters: {
			url: {configurable: true, connectable: true, default: "https://me:in-the-open@shop.example"}, headers: {configurable: true, default: {X-API-Key: in-the-open}}}}`,
		"signed.yml", `{id: signed, label: Signed, executor_plugin: "weir:webhook_trigger", parameters: {secret: {configurable: true, default: in-the-open}}}`,
		"pets.yml", `{weir: api, id: pets, base_url: "https://in-the-open@pets.example", operations: [{id: list, method: GET, path: /pets}]}`,
		"calls.yaml", `{inputs: {url: shop.url, id: {}}, nodes: {shop: {type: shop}, pets: {type: api_pets__list}, hook: {type: signed, config: {auth: bearer}},
			run: {type: command, config: {argv: [ls], env: {GH_TOKEN: in-the-open, USE_AUTH: "true"}}},
			get: {type: http_request, config: {url: "https://me:in-the-open@a.example/{{ inputs.id }}", headers: {
				Authorization: Bearer in-the-open, Cookie: [a=in-the-open, b=in-the-open], Idempotency-Key: plain, X-Token: "${{ secrets.OWN }}"}}}}}`)
	if outcomes(made) != "imported imported imported imported" || !strings.Contains(made.Text, `can read the secret in \"Authorization\"`) {
		t.Fatal(made.Text)
	}
	ofNodes := []string{
		"https://${{ secrets.CALLS_GET_URL }}@a.example/{{ inputs.id }}", "Bearer ${{ secrets.CALLS_GET_HEADERS_AUTHORIZATION }}",
		"secrets.CALLS_GET_HEADERS_COOKIE_2", "secrets.CALLS_RUN_ENV_GH_TOKEN", "plain", "secrets.OWN",
	}
	ofTypes := []string{"secrets.SHOP_URL", "secrets.SHOP_HEADERS_X_API_KEY", "secrets.SIGNED_SECRET", "secrets.PETS_BASE_URL"}
	for path, wanted := range map[string][]string{
		"workflows/calls/export": ofNodes, "workflows/calls/export?format=drupal": ofNodes, "workflows/calls/bundle": append(ofTypes, ofNodes...),
		"export": ofTypes, "catalog/node-types/shop/export": {ofTypes[0], ofTypes[1], "# The default for"},
	} {
		text := s.Get("/api/v1/" + path).Is(http.StatusOK).Text
		if strings.Contains(text, "in-the-open") || strings.Contains(text, "ENV_USE_AUTH") || slices.ContainsFunc(wanted, func(part string) bool { return !strings.Contains(text, part) }) {
			t.Errorf("%s gives %s", path, text)
		}
	}
	if diff := importing(s.Client, true, "shop.yml", s.Get("/api/v1/catalog/node-types/shop/export").String("text")); outcomes(diff) != "imported" || strings.Contains(diff.Text, "in-the-open") {
		t.Error(diff.Text)
	}
}

func TestABundlesGatesComeInTheirOrder(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "STORE-9", "R9")
	s := servertest.Start(t, servertest.Options{})
	s.Publish(link("taken", ""))
	const confirmed = importBundle + "?confirm_untrusted=true"
	bundle := `{"format": "other", "payload": {"publisher": "somebody", "flow": {"id": "Not-Safe", "label": "Shout", "edges": [],
		"nodes": [{"id": "1", "data": {"config": {}, "metadata": {"node_type_id": "shout", "executor_plugin": "their_module:shout"}}}],
		"input_ports": [7, {"name": "text", "node_id": 1, "port": "text", "title": "Words", "description": "About", "examples": ["Hi"]}],
		"output_ports": [{"name": ["loud"], "node_id": 1, "port": "text"}]}}}`
	mend := func(fault, with string) { bundle = strings.Replace(bundle, fault, with, 1) }
	const invalid = `"Workflow validation failed"`
	writesNothing(s, func() {
		s.Do(importBundle, bundle).Is(http.StatusUnprocessableEntity).Has("error", `"Unsupported bundle format"`).Has("details.0.locator", `"format"`)
		mend("other", "flowdrop.bundle/v1")
		if s.Do(importBundle, bundle).Is(http.StatusForbidden).Has("signature.status", `"unsigned"`).String("hint") == "" {
			t.Error("there is no hint")
		}
		s.Do(confirmed, bundle).Is(http.StatusUnprocessableEntity).Has("error", `"Required processors are not installed"`).Has("manifest.missing", `["their_module:shout"]`)
		mend("their_module:shout", "flowdrop_node_processor:text_processor")
		if reply := s.Do(confirmed, bundle).Is(http.StatusUnprocessableEntity).Has("error", invalid).Has("details.0.locator", `"schema.input.0"`); strings.Contains(reply.Text, "schema.input.1") {
			t.Error(reply.Text)
		}
		mend("7, ", "")
		s.Do(confirmed, bundle).Is(http.StatusUnprocessableEntity).Has("details.0.locator", `"schema.output.0"`)
		mend(`{"name": ["loud"], "node_id": 1, "port": "text"}`, "")
		for _, id := range []string{"Capital", "a-dash", strings.Repeat("a", 65)} {
			s.Do(confirmed, strings.Replace(bundle, "Not-Safe", id, 1)).Is(http.StatusUnprocessableEntity).Has("details.0.code", `"INVALID_FLOW_ID"`)
		}
		s.Do(confirmed, bundle).Is(http.StatusUnprocessableEntity).Has("error", invalid).Has("details.0.code", `"INVALID_FLOW_ID"`).Has("details.0.locator", `"flow.id"`)
		mend("Not-Safe", "taken")
		s.Do(confirmed, bundle).Refused(http.StatusConflict, "WORKFLOW_EXISTS")
	})
	mend("taken", "")
	if id := s.Do(confirmed, bundle).Is(http.StatusCreated).Has("data.interface.inputs.0.name", `"Words"`).String("data.id"); !strings.HasPrefix(id, "shout_") {
		t.Errorf("its id is %q", id)
	}
	s.Get("/api/v1/catalog/node-types/shout")
	longest := strings.Repeat("a_9z", 16)
	mend(`"id": ""`, `"id": "`+longest+`"`)
	s.Do(confirmed, bundle).Is(http.StatusCreated).Has("data.id", value.JSON(longest)).
		Has("data.interface.inputs.0.description", `"About"`).Has("data.interface.inputs.0.examples", `["Hi"]`)
}
