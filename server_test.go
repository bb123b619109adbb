package weir_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit/oauthtest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/workflow"
)

func unstarted(t *testing.T, source string) (*weir.App, *servertest.Client) {
	t.Helper()
	app, err := weir.Open(weir.Config{Nodes: []*node.Processor{addOne}, Workflows: []*workflow.Workflow{parsed(t, source)}, Log: slog.New(slog.DiscardHandler)})
	noError(t, err)
	host := httptest.NewServer(app.Handler())
	t.Cleanup(func() {
		host.Close()
		noError(t, app.Close())
	})
	return app, &servertest.Client{T: t, URL: host.URL, Token: servertest.AdminToken}
}

func TestAProgramServesItsOwnNodesAndFinishesItsRunsAfterARestart(t *testing.T) {
	const source = `{id: add, inputs: {n: add.n}, nodes: {ask: {type: confirmation}, add: {type: add_one}}, edges: [ask.True -> add.trigger], outputs: {n: add.n}}`
	config := weir.ServerConfig{Data: t.TempDir(), AdminToken: servertest.AdminToken}
	app, client := unstarted(t, source)
	client.Do("GET /healthz", nil).Is(http.StatusServiceUnavailable)
	noError(t, app.Start(t.Context(), config))
	if err := app.Start(t.Context(), config); err == nil {
		t.Error("it started twice")
	}
	id := client.Launch("add", `{"n": 41}`)
	question := client.Await(id, "paused").String("questions.0.id")
	noError(t, app.Close())

	app, client = unstarted(t, source)
	noError(t, app.Start(t.Context(), config))
	client.Do("POST /api/v1/questions/"+question+"/answer", `{"value": true}`).Is(http.StatusOK)
	client.Await(id, "completed").Has("outputs.n", "42")
}

func TestAProgramServesUnderAPathPrefix(t *testing.T) {
	app, client := unstarted(t, `{id: ask, nodes: {ask: {type: confirmation, config: {link: true}}}}`)
	provider := oauthtest.Start(t)
	noError(t, app.Start(t.Context(), weir.ServerConfig{
		Data: t.TempDir(), AdminToken: servertest.AdminToken, PublicURL: client.URL + "/weir", TrustedProxies: "127.0.0.1, ::1",
		OIDC: &weir.OIDCConfig{Issuer: provider.URL, ClientID: oauthtest.ClientID, Roles: []string{"*=viewer"}},
	}))
	client.URL += "/weir"
	client.Get("/api/v1/session").Has("oidc_label", `"SSO"`)
	link := strings.TrimPrefix(client.Await(client.Launch("ask", "{}"), "paused").String("questions.0.url"), client.URL)
	answered := client.With("Content-Type", "application/x-www-form-urlencoded").Do("POST "+link, "decision=yes").Is(http.StatusSeeOther)
	if next := answered.Header.Get("Location"); next != "/weir"+link {
		t.Errorf("the signed link %s leads on to %s", link, next)
	}
}

func TestStartNamesAnInvalidWorkflow(t *testing.T) {
	app, client := unstarted(t, `{id: slip, nodes: {add: {type: add_eno}}}`)
	if err := app.Start(t.Context(), weir.ServerConfig{Data: t.TempDir()}); err == nil || !strings.Contains(err.Error(), "add_eno") {
		t.Errorf("got %v", err)
	}
	client.Do("GET /healthz", nil).Is(http.StatusServiceUnavailable)
}
