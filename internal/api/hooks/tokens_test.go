package hooks_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const plain = `{id: w, nodes: {hook: {type: webhook_trigger}}}`

func TestATokenStaysWithItsNodeAndNeverPassesToACopy(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startOn(t, db)
		token := saveDraft(s, plain).String(tokenAt)
		if len(token) != 26 || publish(s, plain) != "/hooks/"+token {
			t.Fatalf("the token %q did not last from the draft to the import", token)
		}
		same := value.JSON(token)
		imported(s, plain).Has("items.0.outcome", `"unchanged"`).Has("items.0.hooks.0.url", value.JSON(s.URL+"/hooks/"+token))
		exported := s.Get("/api/v1/workflows/w/export?format=flowdrop").String("text")
		imported(s, exported) // An export lays the nodes out.
		imported(s, exported).Has("items.0.outcome", `"unchanged"`).Has("items.0.problems", `[]`).Has("items.0.hooks.0.token", same)
		saveDraft(s, `{id: w, nodes: {hook: {type: webhook_trigger, config: {token: chosen}}}}`).Has(tokenAt, same)
		saveDraft(s, `{id: w, nodes: {log: {type: logger}}}`)
		sender(s).Do("POST /hooks/"+token, nil).Is(http.StatusAccepted)
		s.Do("POST /api/v1/workflows/w/versions/1/restore", nil).Has(tokenAt, same)

		carrying := `{type: webhook_trigger, config: {token: ` + token + `}}`
		twice := saveDraft(s, `{id: w, nodes: {hook: `+carrying+`, twin: `+carrying+`}}`).Has(tokenAt, same)
		tokens := []string{
			token, twice.String("document.nodes.1.data.config.token"),
			saveDraft(s, `{id: duplicate, nodes: {hook: `+carrying+`}}`).String(tokenAt),
			imported(s, `{id: copy, nodes: {hook: `+carrying+`}}`).Has("items.0.problems.0.code", `"TOKEN_IGNORED"`).String("items.0.hooks.0.token"),
			s.Do("POST /api/flowdrop/workflows", documentOf(s, `{id: other, nodes: {hook: `+carrying+`}}`)).String("data.nodes.0.data.config.token"),
		}
		s.Publish(`{id: duplicate, nodes: {hook: {type: logger}}}`)
		tokens = append(tokens, saveDraft(s, `{id: duplicate, nodes: {hook: {type: webhook_trigger}}}`).String(tokenAt))
		s.Do("DELETE /api/v1/workflows/w", nil).Is(http.StatusNoContent)
		tokens = append(tokens, strings.TrimPrefix(publish(s, plain), "/hooks/"))
		if distinct := slices.Compact(slices.Sorted(slices.Values(tokens))); len(distinct) != len(tokens) || distinct[0] == "" {
			t.Errorf("the tokens are %q", tokens)
		}
		refused(sender(s).Do("POST /hooks/"+token, nil))
	})
}

func TestRegeneratingEndsTheOldAddressAtOnce(t *testing.T) {
	t.Parallel()
	s := start(t)
	const regenerate = "POST /api/v1/workflows/w/hooks/hook/regenerate"
	editor := s.Holding(service.ViewWorkflows, service.EditWorkflows)
	saveDraft(s, plain)
	editor.Do(regenerate, nil).Is(http.StatusOK).Has("live", "false")
	old := publish(s, plain)
	editor.Do(regenerate, nil).Refused(http.StatusForbidden, "FORBIDDEN")
	s.Do("POST /api/v1/workflows/w/hooks/other/regenerate", nil).Refused(http.StatusNotFound, "HOOK_NOT_FOUND")

	token := s.Do(regenerate, nil).Is(http.StatusOK).String("token")
	s.Do("POST /api/v1/workflows/w/versions/1/restore", nil).Has(tokenAt, value.JSON(token)).Has("has_draft", "false")
	refused(sender(s).Do("POST "+old, nil))
	sender(s).Do("POST /hooks/"+token, nil).Is(http.StatusAccepted)
	if log := s.Get("/api/v1/audit").Text; !strings.Contains(log, "workflow.regenerate_token") || strings.Contains(log, token) {
		t.Errorf("the audit log is %s", log)
	}
}

func TestNoDoorShowsATokenToSomebodyWhoMayNotEdit(t *testing.T) {
	t.Parallel()
	s := start(t)
	hook := publish(s, echo(""))
	token := strings.TrimPrefix(hook, "/hooks/")
	viewer := s.Holding(slices.DeleteFunc(s.Service.Held(service.System), func(p service.Permission) bool {
		return p == service.Administer || p == service.EditWorkflows
	})...)
	// GitHub's first event holds the address, and a proxy may repeat it in a header.
	live := sender(s, "X-Original-URI", hook).Do("POST "+hook, value.ObjectOf("url", s.URL+hook)).Is(http.StatusOK).String("id")
	tested := s.Do("POST /api/v1/workflows/echo/runs", value.ObjectOf("draft", true, "wait", true, "document", s.Get("/api/v1/workflows/echo").At("document"))).String("id")

	const mcpCall = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "weir_get_workflow", "arguments": {"id": "echo"}}}`
	documents := map[string]any{"POST /mcp": mcpCall, "POST /api/v1/workflows/echo/publish": nil}
	for _, path := range []string{
		"v1/workflows/echo", "v1/workflows/echo/versions/1", "flowdrop/workflows", "flowdrop/workflows/echo",
	} {
		documents["GET /api/"+path] = nil
	}
	read := func(c *servertest.Client, call string) string {
		return c.With("Accept", "application/json, text/event-stream").Do(call, documents[call]).Is(http.StatusOK).Text
	}
	for call := range documents {
		if edited, viewed := read(s.Client, call), read(viewer, call); !strings.Contains(edited, token) || strings.Contains(viewed, token) {
			t.Errorf("%s gives an editor %s, and a viewer %s", call, edited, viewed)
		}
	}
	for _, path := range []string{"v1/workflows/echo/export", "v1/workflows/echo/export?format=drupal", "v1/workflows/echo/bundle", "flowdrop/workflows/echo/export"} {
		if exported := s.Get("/api/" + path).Text; strings.Contains(exported, token) {
			t.Errorf("%s holds it", path)
		}
	}
	for _, route := range s.Router.Routes() {
		for _, id := range []string{"echo", live, tested} {
			if route.Method != http.MethodGet || route.Public {
				continue
			} else if path := wildcard.ReplaceAllString(route.Path, id); strings.Contains(viewer.Do("GET "+path, nil).Text, token) {
				t.Errorf("%s shows it", path)
			}
		}
	}
	if text := viewer.Do("POST /api/v1/workflows/echo/unpublish", nil).Is(http.StatusOK).Text; strings.Contains(text, token) {
		t.Errorf("unpublishing shows it: %s", text)
	}
}

var wildcard = regexp.MustCompile(`\{[^}]*\}`)

func TestTheAssistantNeverSeesAToken(t *testing.T) {
	t.Parallel()
	model := modeltest.Start(t, modeltest.Say("It takes requests."))
	s := servertest.Start(t, servertest.Options{Options: local.Options{Models: model.Settings(llm.Anthropic)}})
	token := saveDraft(s, plain).String(tokenAt)
	s.Do("POST /api/v1/workflows/w/chat/messages", `{"content": "What does it do?", "wait": true}`).Is(http.StatusOK)
	if prompt := model.Requests()[0].System; !strings.Contains(prompt, "webhook_trigger") || strings.Contains(prompt, token) {
		t.Errorf("the prompt is %s", prompt)
	}
}
