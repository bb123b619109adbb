package server_test

import (
	"database/sql"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

// startOn serves a dump of a database that a release wrote. A dump is never edited.
func startOn(t *testing.T, dump string) *servertest.Server {
	t.Helper()
	statements, err := os.ReadFile(filepath.Join("testdata", dump))
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(folder, "weir.db"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.ExecContext(t.Context(), string(statements))
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	mock := modeltest.Start(t)
	mock.Respond(modeltest.Parrot)
	return servertest.Start(t, servertest.Options{
		Config: server.Config{Data: folder, Key: "the key of the stored test databases"}, Options: local.Options{Models: mock.Settings(llm.OpenAI)},
	})
}

func TestFormat1OpensWholeAndItsRunsGoOn(t *testing.T) {
	s := startOn(t, "format-1.sql")
	s.Await(s.Get("/api/v1/runs?workflow=large").String("items.0.id"), "completed").Has("outputs.items.#", "10000")

	waiting := s.Get("/api/v1/runs?workflow=order").Has("items.0.status", `"paused"`).String("items.0.id")
	shipper := s.SignIn("shipper", "a long password")
	question := shipper.Get("/api/v1/questions").Has("items.0.message", `"Ship it?"`).String("items.0.id")
	shipper.Do("POST /api/v1/questions/"+question+"/answer", `{"value": true}`).Is(http.StatusOK)
	s.Await(waiting, "completed").Has("outputs", `{"id":"9007199254740993","loud":"LIVE HIDDEN-VALUE"}`)

	s.Do("POST /api/v1/runs/"+waiting+"/rerun", `{"node": "key", "version": "current", "wait": true}`).Has("outputs.loud", `"LIVE HIDDEN-VALUE"`)
}

func TestFormat2OpensWholeAndItsRunsGoOn(t *testing.T) {
	s := startOn(t, "format-2.sql")
	approve := func(workflowID string) *servertest.Reply {
		run := s.Get("/api/v1/runs?workflow=" + workflowID).String("items.0.id")
		s.Do("POST /api/v1/questions/"+s.Await(run, "paused").String("questions.0.id")+"/answer", `{"value": true}`).Is(http.StatusOK)
		return s.Await(run, "completed")
	}
	const entries = "/api/v1/forms/task/entries"
	s.Get(entries).Has("items.0.values", `{"title":"b","state":"new"}`).Has("items.1.values", `{"title":"a","state":"done"}`)
	approve("walk").Has("outputs.rows", `[{"n":7}]`)
	last := s.Get(entries).Has("items.0.values.state", `"done"`).Has("items.1.revision", "2").String("items.0.id")

	approve("helper")
	if said := s.Get("/api/v1/sessions/" + s.Get("/api/v1/sessions").String("items.0.id") + "/messages").Text; !strings.Contains(said, "The tool said: 5") {
		t.Error(said)
	}

	s.Do("DELETE "+entries+"/"+last, nil).Is(http.StatusNoContent)
	s.Get("/api/v1/runs?workflow=starts").Has("items.0.source", `"entry"`)
	s.As("").Do("POST /hooks/"+s.Get("/api/v1/workflows/starts/hooks").String("items.0.token"), "{}").Has("outputs.found", "1")
	if planned := s.Get("/api/v1/workflows/starts/schedules").Text; !strings.Contains(planned, "2090-01-01T09:00") {
		t.Error(planned)
	}

	site := servertest.NewSite(t)
	site.Before("/stock", func(_ http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "Bearer stored-token" {
			t.Errorf("the credential was %q", got)
		}
	})
	s.Publish(site.In("{id: call, nodes: {stock: {type: api_shop__stock, config: {base_url: SITE, credential: shop}}}}"))
	s.Run("call", "{}").Has("status", `"completed"`)
	site.Called("/stock", 1)
}
