package hooks_test

import (
	"net/http"
	"testing"

	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

// echo answers at the end, with what its trigger gave.
func echo(settings string) string {
	return `
id: echo
nodes:
  hook: {type: webhook_trigger, config: {reply: at_end, ` + settings + `}}
outputs: {body: hook.body, headers: hook.headers, query: hook.query}`
}

func start(t testing.TB) *servertest.Server { return servertest.Start(t, servertest.Options{}) }

// publish returns the path of the workflow's first address.
func publish(s *servertest.Server, text string) string {
	s.T.Helper()
	return "/hooks/" + imported(s, text).Has("items.0.outcome", `"imported"`).String("items.0.hooks.0.token")
}

func imported(s *servertest.Server, text string) *servertest.Reply {
	s.T.Helper()
	return s.Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("name", "test.yaml", "text", text)})).Is(http.StatusOK)
}

// sender has no identity, and sends these names and values as headers.
func sender(s *servertest.Server, headers ...string) *servertest.Client {
	c := s.As("")
	for i := 0; i < len(headers); i += 2 {
		c = c.With(headers[i], headers[i+1])
	}
	return c
}

func hasRuns(s *servertest.Server, count string) {
	s.T.Helper()
	s.Get("/api/v1/runs").Has("items.#", count)
}

func setSecret(s *servertest.Server, text string) {
	s.T.Helper()
	if reply := s.Do("PUT /api/v1/secrets/KEY", value.ObjectOf("value", text)); reply.Status >= http.StatusMultipleChoices {
		s.T.Fatal(reply.Text)
	}
}

const useSecret = `secret: "${{ secrets.KEY }}"`

func documentOf(s *servertest.Server, text string) *value.Object {
	s.T.Helper()
	document := s.Do("POST /api/v1/convert", value.ObjectOf("text", text, "to", "flowdrop")).Is(http.StatusOK).Body.Object("document")
	document.Set("name", document.Text("id"))
	return document
}

func saveDraft(s *servertest.Server, text string) *servertest.Reply {
	s.T.Helper()
	document := documentOf(s, text)
	path := "/api/v1/workflows/" + document.Text("id")
	if saved := s.Do("GET "+path, nil); saved.Status == http.StatusOK {
		return s.Do("PUT "+path+"/draft", value.ObjectOf("revision", saved.At("revision"), "document", document)).Is(http.StatusOK)
	}
	return s.Do("POST /api/v1/workflows", value.ObjectOf("document", document)).Is(http.StatusCreated)
}

const tokenAt = "document.nodes.0.data.config.token"

func startOn(t testing.TB, db string) *servertest.Server {
	var options servertest.Options
	options.DB = db
	return servertest.Start(t, options)
}
