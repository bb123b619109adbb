package flowdrop_test

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
)

func TestSignalsKeepTheirStatusesAndTheirWords(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-16", "INT-11", "INT-5", "API-8")
	s := serve(t, asking)
	id := launch(s.Client, "ask", "{}")
	refused := func(signal, code, wording string) {
		t.Helper()
		like(t, s.Do("POST "+signals+id+"/"+signal, nil).Is(http.StatusConflict).Body, `{"success":false,"error":%q,"error_code":%q}`, wording, code)
	}
	refused("resume", "NO_ACTIVE_PAUSE", "No active pause signal for this pipeline")
	like(t, s.Do("POST "+signals+id+"/pause", `{"reason": "Lunch"}`).Is(http.StatusAccepted).Body,
		`{"success":true,"data":{"pipeline_id":%q,"signal":"pause","reason":"Lunch"}}`, id)
	refused("pause", "INWARD_SIGNAL_ALREADY_PENDING", "An inward signal is already pending for this pipeline")
	s.Do("POST "+signals+id+"/resume", nil).Is(http.StatusOK).Has("data.reason", "null")
	s.Do("POST "+signals+id+"/pause", nil).Is(http.StatusAccepted)
	s.Do("POST "+signals+id+"/cancel", nil).Is(http.StatusAccepted)
	s.Await(id, "cancelled")
	refused("cancel", "PIPELINE_TERMINAL", "Pipeline is in a terminal state (cancelled); cannot signal.")
	refused("pause", "PIPELINE_TERMINAL", "Pipeline is in a terminal state (cancelled); cannot signal.")
	refused("resume", "PIPELINE_TERMINAL", "Pipeline is in a terminal state (cancelled); cannot resume.")

	s.Publish(dividing)
	for status, inputs := range map[string]string{"completed": `{"n": 1}`, "failed": `{"n": 0}`} {
		s.Do("POST "+signals+launch(s.Client, "divide", inputs)+"/cancel", nil).Has("error", `"Pipeline is in a terminal state (`+status+`); cannot signal."`)
	}
	for permission, signal := range map[service.Permission]string{service.CancelAnyRun: "/cancel", service.PauseAnyRun: "/pause"} {
		holder := s.Holding(permission)
		holder.Do("POST "+signals+"none"+signal, nil).Is(http.StatusNotFound)
		holder.Do("POST "+signals+"none"+map[string]string{"/cancel": "/pause", "/pause": "/cancel"}[signal], nil).Is(http.StatusForbidden)
	}
	owner := s.Holding(service.ExecuteWorkflows, service.CancelOwnRun, service.PauseOwnRun)
	own := launch(owner, "ask", "{}")
	for _, signal := range []string{"/pause", "/resume", "/cancel"} {
		s.Do("POST "+signals+"none"+signal, nil).Is(http.StatusNotFound).Has("error", `"Pipeline not found"`)
		missing, foreign := owner.Do("POST "+signals+"none"+signal, nil), owner.Do("POST "+signals+id+signal, nil)
		if missing.Is(http.StatusForbidden).Text != foreign.Is(http.StatusForbidden).Text {
			t.Errorf("%s differs from %s", missing.Text, foreign.Text)
		}
		owner.Do("POST "+signals+own+signal, nil).Has("success", "true")
	}
}

func TestARunsEndClearsItsSignalAndAPauseKeepsIt(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-17", "INT-16", "INT-5")
	entered, outcomes := make(chan struct{}), make(chan error)
	held := node.New("held", func(context.Context, struct{}) (struct{}, error) {
		entered <- struct{}{}
		return struct{}{}, <-outcomes
	}, node.Waits)
	s := servertest.Start(t, servertest.Options{Options: local.Options{Processors: []*node.Processor{held}}})
	s.Publish("id: w\nnodes: {held: {type: held}, show: {type: text_output}}\nedges: [held.trigger -> show.trigger]")
	pausedInFlight := func(outcome error) string {
		id := s.Launch("w", "{}")
		<-entered
		defer func() { outcomes <- outcome }()
		s.Do("POST "+signals+id+"/pause", nil).Is(http.StatusAccepted)
		s.Get("/api/v1/runs/"+id).Has("signal", `"pause"`)
		return id
	}
	id := pausedInFlight(errors.New("it broke"))
	s.Await(id, "failed").Has("signal", "null")
	s.Do("POST "+signals+id+"/pause", nil).Refused(http.StatusConflict, "PIPELINE_TERMINAL")

	id = s.Launch("w", "{}")
	<-entered
	s.Do("POST "+signals+id+"/cancel", nil).Is(http.StatusAccepted)
	for _, signal := range []string{"/cancel", "/pause"} {
		s.Do("POST "+signals+id+signal, nil).Refused(http.StatusConflict, "INWARD_SIGNAL_ALREADY_PENDING")
	}
	outcomes <- nil
	s.Await(id, "cancelled").Has("signal", "null")

	id = pausedInFlight(nil)
	s.Await(id, "paused").Has("signal", `"pause"`)
	s.Do("POST "+signals+id+"/resume", nil).Is(http.StatusOK)
	s.Await(id, "completed").Has("signal", "null")
}
