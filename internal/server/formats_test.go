package server_test

import (
	"database/sql"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/weirflow/weir/internal/server"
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
	return servertest.Start(t, servertest.Options{Config: server.Config{Data: folder, Key: "the key of the stored test databases"}})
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
