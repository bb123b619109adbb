package server_test

import (
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const (
	echoWorkflow    = `{id: job, nodes: {start: {type: trigger}}, outputs: {data: start.data}}`
	waitingWorkflow = `{id: job, nodes: {start: {type: trigger}, ask: {type: confirmation, config: {message: "Go?"}}}, edges: [start.trigger -> ask.trigger]}`
	triggerPath     = "/api/flowdrop/triggers/job__start"
)

// addTrigger makes one for cron, unless the members name another event.
func (c clocked) addTrigger(members string) *servertest.Reply {
	c.T.Helper()
	if !strings.Contains(members, `"event_type": `) {
		members += `, "event_type": "cron.run"`
	}
	return c.Do("POST /api/flowdrop/triggers", `{"workflow_id": "job", "node_id": "start", `+members+`}`).Is(http.StatusCreated)
}

func (c clocked) setSchedule(members string) {
	c.T.Helper()
	c.Do("PUT "+triggerPath, `{"conditions": {"cron_schedule": {`+members+`}}}`).Is(http.StatusOK)
}

func (c clocked) history() *servertest.Reply { return c.Get(triggerPath + "/history") }

func TestTriggerRoutes(t *testing.T) {
	testkit.Covers(t, "TRIG-3", "OCX-1", "CRON-2")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startClocked(t, db)
		s.addTrigger(`"conditions": {"cron_schedule": {"interval": "every_minute", "max_executions": 1}}`).Has("data.id", `"job__start"`).Has("data.problem.code", `"not_published"`)
		s.Do("POST /api/flowdrop/triggers", `{"workflow_id": "job", "node_id": "start", "event_type": "cron.run"}`).Refused(http.StatusConflict, "TRIGGER_EXISTS")
		s.Publish(job(`every: 1d`))
		s.history().Has("data.next_run_problem.code", `"no_trigger_node"`)
		s.Publish(echoWorkflow)
		s.Get("/api/flowdrop/triggers?workflow_id=job&node_id=start").Has("data.#", "1").Has("data.0.problem", "null")
		s.Get("/api/flowdrop/triggers?event_type=form.submit").Has("data", "[]")

		s.pass(time.Minute)
		s.pass(time.Minute)
		run := s.history().Has("data.run_count", "1").Has("data.last_run", strconv.Itoa(noon+30)).Has("data.next_run_problem.code", `"finished"`).String("data.history.0.pipeline_id")
		s.Await(run, "completed").Has("outputs.data.event_type", `"cron.run"`).Has("outputs.data.trigger_config_id", `"job__start"`).Has("outputs.data.cron.scheduled_at", strconv.Itoa(noon))
		s.Do("POST "+triggerPath+"/reset-state", nil).Has("data.run_count", "0").Has("data.history", "[]").Has("data.next_run", strconv.Itoa(noon+120))

		s.Do("PATCH "+triggerPath, `{"status": false}`).Has("data.problem.code", `"disabled"`).Has("data.event_type", `"cron.run"`)
		s.pass(time.Minute)
		s.Do("PATCH "+triggerPath, `{"status": true}`).Has("data.problem", "null")
		s.Do("DELETE "+triggerPath, nil).Is(http.StatusOK)
		s.pass(time.Minute)
		s.runs().Has("items.#", "1")
		s.Do("GET "+triggerPath, nil).Refused(http.StatusNotFound, "TRIGGER_NOT_FOUND")

		s.Get("/api/flowdrop/triggers/event-types").Has("data.0.id", `"cron.run"`)
		s.Get("/api/flowdrop/triggers/schema?event_type=form.submit").Has("data.properties.conditions.properties.form_ids.type", `"array"`).
			Has("data.properties.conditions.properties.cron_schedule", "null")
	})
}

func TestTriggerRoutesGateTheirBodies(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "API-1")
	s := startClocked(t, "")
	s.addTrigger(`"label": "Hourly"`)
	for _, call := range []string{"POST /api/flowdrop/triggers", "PUT " + triggerPath} {
		for body, code := range map[string]string{
			`{`: "INVALID_JSON", `"text"`: "BODY_NOT_AN_OBJECT", `{"a": ` + strings.Repeat("[", 63) + strings.Repeat("]", 63) + `}`: "BODY_TOO_DEEP",
			`{"conditions": "often"}`: "TRIGGER_INVALID", `{"workflow_id": ""}`: "TRIGGER_INVALID",
			"": "BODY_EMPTY", "{}" + strings.Repeat(" ", 8<<20): "BODY_TOO_LARGE",
		} {
			s.Do(call, body).Refused(http.StatusBadRequest, code)
		}
	}
	s.Do("PUT "+triggerPath, `{"initial_data_mapping": {"a": "$[?"}}`).Refused(http.StatusBadRequest, "TRIGGER_INVALID")
}

func TestFiringAndReportingAgreeOnABrokenSchedule(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "CRON-1", "CRON-2")
	s := startClocked(t, "")
	s.Publish(echoWorkflow)
	s.addTrigger(`"label": "Broken"`)
	s.setSchedule(`"mode": "advanced"`) // One that was never set is hourly.
	s.history().Has("data.next_run", strconv.Itoa(noon)).Has("data.next_run_problem", "null")
	for members, code := range map[string]string{
		`"cron_expression": ""`: "no_expression", `"cron_expression": "0"`: "invalid_expression", `"cron_expression": "0 0 30 2 *"`: "invalid_expression",
		`"cron_expression": "", "timezone": "Mars/Olympus"`: "no_expression", `"cron_expression": "x", "timezone": "Mars/Olympus"`: "invalid_expression",
	} {
		s.setSchedule(`"mode": "advanced", ` + members)
		s.pass(24 * time.Hour)
		s.history().Has("data.next_run", "null").Has("data.next_run_problem.code", strconv.Quote(code)).Has("data.history", "[]")
		s.Get(triggerPath).Has("data.problem.code", strconv.Quote(code))
	}
	s.setSchedule(`"mode": "advanced", "cron_expression": "0 12 * * *", "timezone": "Mars/Olympus"`)
	s.history().Has("data.next_run", value.Text(s.now.Load()+30)).Has("data.next_run_problem.code", `"invalid_timezone"`)
	s.pass(30 * time.Second)
	s.history().Has("data.run_count", "1")
	s.setSchedule(`"mode": "advanced", "cron_expression": "0 12 * * *"`)
	s.history().Has("data.next_run_problem", "null").Has("data.next_run", value.Text(s.now.Load()+24*60*60))

	s.importing(job(`cron: "0 12 * * *", timezone: Mars/Olympus`)).Has("items.0.outcome", `"refused"`).Has("items.0.problems.0.code", `"SCHEDULE_INVALID"`)
	s.importing(job(`cron: ""`)).Has("items.0.outcome", `"imported"`).Has("items.0.problems.0.code", `"SCHEDULE_BLANK"`).Has("items.0.problems.0.severity", `"warning"`)
}

func TestSimpleSchedules(t *testing.T) {
	t.Parallel()
	s := startClocked(t, "")
	s.Publish(echoWorkflow)
	s.addTrigger(`"label": "Simple"`)
	for members, want := range map[string]string{
		`"interval": "every_15_minutes", "time_window_start": "13:10", "time_window_end": "17:00"`: "2027-01-01T13:15:00Z",
		`"interval": "custom", "custom_interval": "45"`:                                            "2027-01-01T12:00:00Z",
		`"interval": "hourly", "days_of_week": {"6": 0, "7": "7"}`:                                 "2027-01-03T00:00:00Z",
		`"interval": "daily", "time_window_start": "08:30", "timezone": "Asia/Tokyo"`:              "2027-01-02T08:30:00+09:00",
		`"interval": "weekly", "days_of_week": ["tuesday"]`:                                        "2027-01-05T00:00:00Z",
		`"interval": "monthly"`: "2027-02-01T00:00:00Z", `"interval": "now_and_then"`: "",
	} {
		s.setSchedule(`"mode": "simple", ` + members)
		if got := s.schedules().String("items.0.next.0"); got != want {
			t.Errorf("%s: got %q, want %q", members, got, want)
		}
	}
}

func TestAnUnknownOverlapPolicySkips(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "TRIG-1", "TRIG-3")
	s := startClocked(t, "")
	s.Publish(waitingWorkflow)
	s.addTrigger(`"conditions": {"cron_schedule": {"interval": "every_minute", "overlap_policy": "obliterate"}}`)
	s.pass(time.Minute)
	s.Await(s.history().String("data.history.0.pipeline_id"), "paused") // A paused run is unfinished too.
	s.pass(time.Minute)
	s.history().Has("data.run_count", "1").Has("data.last_run", strconv.Itoa(noon+30)).Has("data.history.1.status", `"executed"`)
	s.Await(s.history().Has("data.history.0.status", `"skipped"`).Has("data.history.0.reason", `"overlap"`).String("data.history.1.pipeline_id"), "paused")
}

func TestEntityEventsFireWithTheirMappings(t *testing.T) {
	testkit.Covers(t, "LANG-18")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startClocked(t, db)
		s.Publish(strings.Replace(echoWorkflow, "id: job,", "id: job, forms: {article: {fields: {title: text}}},", 1))
		s.addTrigger(`"event_type": "entity.update", "conditions": {"entity_types": ["node"], "bundles": {"article": "article", "page": 0}}, "initial_data_mapping": {
			"query": "$.entity.fields.title", "path": "previous.title", "absent": "no.such", "prefixed": "literal:bundle", "double": "\"$.bundle\"", "single": "'bundle'"}`)
		entry := s.Do("POST /api/v1/forms/article/entries", `{"values": {"title": "Old"}}`).Is(http.StatusCreated).String("id")
		s.runs().Has("items.#", "0")
		s.Do("PATCH /api/v1/forms/article/entries/"+entry, `{"values": {"title": "New"}}`).Is(http.StatusOK)
		run := s.Await(s.runs().Has("items.#", "1").String("items.0.id"), "completed")
		for name, want := range map[string]any{
			"event_type": "entity.update", "entity_type": "node", "entity_id": entry,
			"query": "New", "path": "Old", "absent": nil, "prefixed": "bundle", "double": "$.bundle", "single": "bundle",
		} {
			run.Has("outputs.data."+name, value.JSON(want))
		}
		s.Do("PUT "+triggerPath, `{"conditions": {}}`).Has("data.problem.code", `"no_form"`)
		s.Do("PUT "+triggerPath, `{"event_type": "user.login"}`).Has("data.problem.code", `"unsupported_event"`)
	})
}

func TestFlowDropsOwnTriggerExportFiresAndComesBackOut(t *testing.T) {
	t.Parallel()
	const id = "scheduled_validator__trigger_1"
	exported, err := os.ReadFile(testkit.Shared(t, "flowdrop/exports/workflows/flowdrop_trigger.trigger_config."+id+".yml"))
	if err != nil {
		t.Fatal(err)
	}
	s := startClocked(t, "")
	s.importing(string(exported), `{id: scheduled_validator, nodes: {trigger.1: {type: trigger}}}`).
		Has("items.0.kind", `"trigger"`).Has("items.0.outcome", `"imported"`).Has("items.0.problems", "[]")
	s.pass(time.Minute)
	s.Await(s.Get("/api/flowdrop/triggers/"+id+"/history").Has("data.next_run", strconv.Itoa(noon+60)).String("data.history.0.pipeline_id"), "completed")

	file := s.Get("/api/v1/trigger-configs").Has("items.0.file.name", `"flowdrop_trigger.trigger_config.`+id+`.yml"`).String("items.0.file.text")
	s.importing(file).Has("items.0.outcome", `"unchanged"`)
	s.Do("DELETE /api/v1/workflows/scheduled_validator", nil).Is(http.StatusNoContent)
	s.Get("/api/v1/trigger-configs").Has("items", "[]")
	s.importing(file).Has("items.0.problems.0.message", `"The workflow \"scheduled_validator\" is not published."`)
}
