package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func TestRunsAreFoundByTheirLabels(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		s.Do("PUT /api/v1/secrets/KEY", `{"value": "hunter2-hunter2"}`).Is(http.StatusOK)
		s.Publish(`{id: order, keep_days: 1, inputs: {order: first.defaultValue}, edges: [first.text -> ask.message, ask.True -> parcel.trigger], nodes: {
			first: {type: text_input}, ask: {type: confirmation, config: {approvers: [admin]}}, parcel: {type: text_input, config: {defaultValue: "P-${{ secrets.KEY }}"}}},
			labels: {order: "{{ inputs.order }}", parcel: 'no. {{ "parcel".text }}', shop: Köln}}`,
			`{id: echo, inputs: {text: n.text}, nodes: {n: {type: data_mapper, inputs: [text]}}, labels: {text: "{{ inputs.text }}"}}`,
			`{id: timer, nodes: {n: {type: delay, config: {value: 3, unit: days}}}}`)
		finds := func(query string, want ...any) {
			t.Helper()
			page, found := s.Get("/api/v1/runs?"+strings.ReplaceAll(query, " ", "+")), []any{}
			for i := range page.At("items").([]any) {
				found = append(found, page.At(fmt.Sprintf("items.%d.id", i)))
			}
			if value.JSON(found) != value.JSON(append([]any{}, want...)) {
				t.Errorf("%s finds %v, and not %v", query, found, want)
			}
		}
		id, timer := s.Launch("order", `{"order": "4711"}`), s.Launch("timer", "{}")
		finds("label=order 4711", id) // Even while it is queued.
		s.Await(id, "paused").Has("labels.shop", `"Köln"`).Has("labels.parcel", "null")
		s.Await(timer, "paused")
		finds("waits_for=person", id)
		finds("waits_for=other", timer)
		agree(s.Client)
		s.Await(id, "completed").Has("labels.parcel", `"no. P-<secret>"`)

		given := s.Do("POST /api/v1/workflows/echo/runs", `{"wait": true, "inputs": {"text": "x"}, "labels": {"text": "4711", "by": "a=b"}}`).String("id")
		finds("label=4711", given, id)
		finds("label=4711&before="+given, id)
		finds("label=ORDER%3D4711&label="+url.QueryEscape("KO\u0308LN"), id)
		finds("label=4711&label=by a%3Db&status=completed", given)
		finds("label="+url.QueryEscape("no. P-<secret>"), id)
		finds("label=471")
		finds("label=text x")
		if strings.Contains(s.Stored(), "hunter2") {
			t.Error("a label gives a secret away")
		}
		for input, why := range map[string]string{`[1]`: "is a list or an object", `"` + strings.Repeat("é", 201) + `"`: "has more than 200 characters"} {
			s.Get("/api/v1/runs/"+s.Run("echo", `{"text": `+input+`}`).String("id")).Has("labels", "null").
				Has("warnings.0.message", `"The label \"text\" is left out, because it `+why+`."`)
		}
		for _, labels := range []string{`{"a b": "c"}`, `{"a": " "}`, `{"a": "` + strings.Repeat("x", 201) + `"}`} {
			s.Do("POST /api/v1/workflows/echo/runs", `{"labels": `+labels+`}`).Refused(http.StatusBadRequest, "INVALID_LABELS")
		}
		pruneIn(s, 2*day)
		if left := numberOf(s, `SELECT count(*) FROM run_labels WHERE run_id = '`+id+`'`); left != 0 {
			t.Errorf("%d labels outlive their run", left)
		}
	})
}

func TestALabelThatCanNeverBeSetIsRefused(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	for label, code := range map[string]string{
		`a: "{{ inputs.nope }}"`: "TAG_UNKNOWN_NAME", `a: '{{ "nope".text }}'`: "TAG_UNKNOWN_NAME", `a: '{{ "n".txet }}'`: "has no output",
		`a: "${{ secrets.KEY }}"`: "LABEL_INVALID", `a: "{{ n.text }}"`: "LABEL_INVALID", `a: [b]`: "LABEL_INVALID", `a b: c`: "LABEL_INVALID",
	} {
		file := value.ObjectOf("name", "w.yaml", "text", `{id: w, nodes: {n: {type: text_input}}, labels: {`+label+`}}`)
		if reply := s.Do("POST /api/v1/import", value.ObjectOf("files", []any{file})).Has("items.0.outcome", `"refused"`); !strings.Contains(reply.Text, code) {
			t.Errorf("%s: %s", label, reply.Text)
		}
	}
}

func TestABulkActionReachesEachAllowedRunOnce(t *testing.T) {
	testkit.Covers(t, "DUR-20")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, site := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}}), servertest.NewSite(t)
		const ship = `{id: ship, edges: [charge.trigger -> send.trigger], nodes: {
			charge: {type: http_request, confirm: false, config: {url: SITE/charge}}, send: {type: data_mapper, outputs: {n: 1 / 0}}}}`
		s.Publish(site.In(ship), `{id: ask, nodes: {n: {type: confirmation}}}`)
		own := s.Holding(service.ExecuteWorkflows, service.ViewAnyRun, service.ViewOwnJob, service.CancelOwnRun)
		theirs := s.Run("ship", "{}").Has("status", `"failed"`).String("id")
		mine := own.Do("POST /api/v1/workflows/ship/runs", `{"wait": true, "labels": {"order": "1"}}`).String("id")
		test := s.Do("POST /api/v1/workflows/ship/runs", `{"wait": true, "draft": true}`).String("id")
		charged := site.Calls("/charge")
		ids := func(ids ...any) *value.Object { return value.ObjectOf("ids", ids) }

		own.Get("/api/v1/bulk/retry?workflow=ship").Has("ids", `["`+mine+`"]`)
		s.Get("/api/v1/bulk/retry?status=completed").Has("ids", "[]")
		s.Get("/api/v1/bulk/retry").Has("ids", value.JSON([]any{mine, theirs})).Has("more", "false")
		own.Do("POST /api/v1/bulk/retry", ids(theirs, "nope")).Has("done", "[]").Has("skipped.0.code", `"FORBIDDEN"`).Has("skipped.1.code", `"RUN_NOT_FOUND"`)
		s.Do("POST /api/v1/bulk/retry", ids(test)).Has("skipped.0.code", `"CANNOT_RETRY"`)

		s.Publish(site.In(strings.Replace(ship, "1 / 0", "1 / 1", 1)))
		var retried atomic.Int64
		click := func() {
			retried.Add(int64(len(s.Do("POST /api/v1/bulk/retry", value.ObjectOf("ids", []any{mine, theirs, mine}, "version", "current")).At("done").([]any))))
		}
		if servertest.Together(click, click, click); retried.Load() != 2 {
			t.Errorf("two runs have %d retries", retried.Load())
		}
		s.Until("/api/v1/runs?workflow=ship&status=completed", "items.#", "2")
		site.Called("/charge", charged)
		s.Get("/api/v1/runs?label=order+1").Has("items.0.rerun_of", `"`+mine+`"`)
		s.Do("POST /api/v1/bulk/retry", ids(mine)).Has("skipped.0.code", `"ALREADY_RETRIED"`)
		s.Get("/api/v1/bulk/retry").Has("ids", "[]")
		s.Get("/api/v1/audit?action=run.retry").Has("items.#", "2")

		theirs, mine = s.Run("ask", "{}").String("id"), own.Run("ask", "{}").String("id")
		own.Get("/api/v1/bulk/cancel").Has("ids", `["`+mine+`"]`)
		own.Do("POST /api/v1/bulk/cancel", ids(theirs, mine)).Has("done.0.id", `"`+mine+`"`).Has("skipped.0.code", `"FORBIDDEN"`)
		s.Await(mine, "cancelled")
		s.Get("/api/v1/bulk/cancel?waits_for=person").Has("ids", `["`+theirs+`"]`)
		s.Get("/api/v1/bulk/retry?status=cancelled").Has("ids", `["`+mine+`"]`)
		s.Await(s.Do("POST /api/v1/bulk/retry", ids(mine)).String("done.0.new_id"), "paused")
		s.Do("POST /api/v1/bulk/cancel", `{"ids": [`+strings.Repeat(`"a", `, service.MostInBulk)+`"a"]}`).Refused(http.StatusUnprocessableEntity, "INVALID_REQUEST")
	})
}
