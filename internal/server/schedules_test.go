package server_test

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// clocked is a server whose schedules go by a clock that only the test moves.
type clocked struct {
	*servertest.Server
	now *atomic.Int64
}

// startClocked starts at 11:59:30 UTC on 1 January 2027.
func startClocked(t *testing.T, db string, processors ...*node.Processor) clocked {
	t.Helper()
	now := new(atomic.Int64)
	now.Store(noon - 30)
	return clocked{servertest.Start(t, servertest.Options{
		Config:  server.Config{DB: db, Clock: func() time.Time { return time.Unix(now.Load(), 0) }},
		Options: local.Options{Processors: processors},
	}), now}
}

const noon = 1798804800

// pass returns once whatever came due has been dealt with.
func (c clocked) pass(d time.Duration) {
	c.T.Helper()
	c.now.Add(int64(d.Seconds()))
	c.fireDue()
}

func (c clocked) fireDue() {
	if err := c.Service.FireDue(c.T.Context()); err != nil {
		c.T.Error(err)
	}
}

func (c clocked) schedules() *servertest.Reply { return c.Get("/api/v1/workflows/job/schedules") }
func (c clocked) runs() *servertest.Reply      { return c.Get("/api/v1/runs?workflow=job") }
func (c clocked) newest() string               { return c.schedules().String("items.0.history.0.run_id") }

func job(settings string) string {
	return `{id: job, nodes: {tick: {type: schedule_trigger, config: {` + settings + `}}}, outputs: {at: tick.scheduled_at, before: tick.previous_at}}`
}

// waitingJob is one whose runs stay unfinished until somebody answers.
func waitingJob(settings string) string {
	return `{id: job, nodes: {tick: {type: schedule_trigger, config: {` + settings + `}}, ask: {type: confirmation, config: {message: "Go?"}}},
		edges: [tick.trigger -> ask.trigger], outputs: {at: tick.scheduled_at}}`
}

func (c clocked) cancel(id string) {
	c.Do("POST /api/v1/runs/"+id+"/cancel", "{}")
	c.Await(id, "cancelled")
}

func TestAScheduleStartsARunForItsTick(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startClocked(t, db)
		s.Publish(job(`cron: "0 13 * * *", timezone: Europe/Berlin`))
		s.schedules().Has("items.0.next.0", `"2027-01-01T13:00:00+01:00"`).Has("items.0.next.#", "5").Has("items.0.problem", "null")
		s.pass(29 * time.Second)
		s.runs().Has("items.#", "0")
		s.now.Add(1) // The server notices by itself.
		s.Until("/api/v1/workflows/job/schedules", "items.0.run_count", "1")
		s.Await(s.newest(), "completed").Has("source", `"schedule"`).Has("outputs", `{"at":"2027-01-01T13:00:00+01:00","before":null}`)
		s.pass(24 * time.Hour)
		s.Await(s.newest(), "completed").Has("outputs", `{"at":"2027-01-02T13:00:00+01:00","before":"2027-01-01T13:00:00+01:00"}`)
	})
}

func TestH22ClockChangesFireADailyJobOnce(t *testing.T) {
	testkit.Covers(t, "H22")
	t.Parallel()
	s := startClocked(t, "")
	s.Publish(job(`cron: "30 2 * * *", timezone: Europe/Berlin, overlap: allow, catch_up: none`))
	for i, want := range []string{"2027-03-28T03:00:00+02:00", "2027-10-31T02:30:00+02:00"} {
		evening, _ := time.Parse(time.DateOnly, want[:10])
		s.now.Store(evening.Add(-3 * time.Hour).Unix())
		for range 32 {
			s.pass(15 * time.Minute)
		}
		s.schedules().Has("items.0.run_count", strconv.Itoa(i+1)).Has("items.0.history.0.scheduled_at", strconv.Quote(want))
	}
}

func TestH23ATickStartsOneRunHoweverManyServersAndVersionsThereAre(t *testing.T) {
	testkit.Covers(t, "H23", "DUR-2")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startClocked(t, db)
		other := s
		if db != "" {
			other.Server = servertest.Start(t, s.Options())
		}
		version := func(i int) string {
			return strings.Replace(job(`cron: "* * * * *", overlap: allow`), "id: job", fmt.Sprintf("id: job, name: Job %d", i), 1)
		}
		s.Publish(version(0))
		for i := 1; i <= 5; i++ {
			s.now.Add(60)
			servertest.Together(func() { other.Publish(version(i)) }, s.fireDue, other.fireDue, s.fireDue, other.fireDue)
			s.runs().Has("items.#", strconv.Itoa(i))
		}
		s.schedules().Has("items.#", "1").Has("items.0.run_count", "5").Has("items.0.skip_count", "0")

		s.Publish(`{id: job, nodes: {log: {type: logger}}}`)
		s.pass(time.Minute)
		other.pass(time.Minute)
		s.runs().Has("items.#", "5")
		s.schedules().Has("items.#", "0")
	})
}

func TestH24DowntimeStartsNoFlood(t *testing.T) {
	testkit.Covers(t, "H24")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startClocked(t, db)
		s.Publish(job(`cron: "* * * * *"`), strings.Replace(job(`cron: "5 * * * *", catch_up: none`), "id: job", "id: strict", 1))
		s.Stop()
		s.now.Add(10 * 60)
		s.Start()
		s.fireDue()
		s.runs().Has("items.#", "1")
		report := s.schedules().Has("items.0.run_count", "1").Has("items.0.skip_count", "9").
			Has("items.0.history.0.scheduled_at", `"2027-01-01T12:09:00Z"`).Has("items.0.next.0", `"2027-01-01T12:10:00Z"`)
		for i := 1; i <= 9; i++ {
			report.Has("items.0.history."+strconv.Itoa(i), fmt.Sprintf(`{"scheduled_at":"2027-01-01T12:0%d:00Z","reason":"missed"}`, 9-i))
		}
		s.Get("/api/v1/workflows/strict/schedules").Has("items.0.run_count", "0").Has("items.0.history.0.reason", `"missed"`)
	})
}

func TestAScheduledRunsGateIsWarnedOfAndWaitsInTheInbox(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "H34")
	s, site := startClocked(t, ""), servertest.NewSite(t)
	s.Publish(site.In(`{id: job, edges: [tick.trigger -> call.trigger],
		nodes: {tick: {type: schedule_trigger, config: {cron: "* * * * *"}}, call: {type: http_request, config: {url: SITE/a}}}}`))
	s.Do("POST /api/v1/workflows/job/unpublish", nil).Is(http.StatusOK)
	s.Do("POST /api/v1/workflows/job/publish", nil).Has("warnings.0.code", `"UNATTENDED_CONFIRMATION"`).Has("warnings.0.locator", `"node.call"`)
	s.pass(time.Minute)
	run := s.Await(s.newest(), "paused").Has("questions.0.node_id", `"call"`).String("id")
	s.Get("/api/v1/questions").Has("items.0.run_id", strconv.Quote(run))
	site.Called("/a", 0)
	agree(s.Client)
	s.Await(run, "completed")
	site.Called("/a", 1)
}

func TestUnpublishingRestsAScheduleAndDeletingEndsIt(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startClocked(t, db)
		s.Publish(job(`every: 1m, overlap: allow`))
		s.pass(time.Minute)
		s.Do("POST /api/v1/workflows/job/unpublish", nil).Is(http.StatusOK)
		s.pass(time.Hour)
		s.schedules().Has("items.0.problem.code", `"not_published"`).Has("items.0.next", "[]")
		s.Do("POST /api/v1/workflows/job/publish", "{}").Is(http.StatusOK)
		s.fireDue()
		s.schedules().Has("items.0.run_count", "1").Has("items.0.skip_count", "0").Has("items.0.next.0", `"2027-01-01T13:01:00Z"`)
		s.Do("DELETE /api/v1/workflows/job", nil).Is(http.StatusNoContent)
		s.pass(time.Hour)
		s.runs().Has("items.#", "1")
		s.Publish(job(`every: 1m`))
		s.schedules().Has("items.0.history", "[]")
	})
}

func TestAMomentFiresOnce(t *testing.T) {
	t.Parallel()
	s := startClocked(t, "")
	s.Publish(job(`at: "2027-01-01 12:30"`))
	s.pass(time.Hour)
	s.Publish(job(`at: "2027-01-01 12:30", overlap: allow`))
	s.pass(time.Hour)
	s.schedules().Has("items.0.run_count", "1").Has("items.0.problem.code", `"finished"`)
}

func TestSkipCountsOnlyTheWorkflowsOwnUnfinishedRuns(t *testing.T) {
	testkit.Covers(t, "TRIG-1", "TRIG-3")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startClocked(t, db)
		s.Publish(waitingJob(`every: 1m`), strings.Replace(waitingJob(`every: 1m`), "id: job", "id: other", 1))
		s.Do("POST /api/v1/workflows/job/runs", `{"draft": true, "wait": true}`).Has("status", `"paused"`)
		s.pass(time.Minute)
		first := s.newest()
		s.pass(time.Minute)
		s.schedules().Has("items.0.run_count", "1").Has("items.0.last_run", `"2027-01-01T12:00:30Z"`).
			Has("items.0.history.0.reason", `"overlap"`).Has("items.0.history.0.detail", strconv.Quote(first))
		s.cancel(first)
		s.pass(time.Minute)
		s.schedules().Has("items.0.run_count", "2")
	})
}

func TestBufferKeepsOneTickAndStartsItInPlaceOfALaterOne(t *testing.T) {
	testkit.Covers(t, "TRIG-1")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startClocked(t, db)
		s.Publish(waitingJob(`every: 1m, overlap: buffer`))
		s.pass(time.Minute)
		first := s.newest()
		s.pass(time.Minute)
		s.pass(time.Minute)
		s.Restart()
		s.cancel(first)
		s.pass(time.Minute)
		s.schedules().Has("items.0.history.0.scheduled_at", `"2027-01-01T12:01:00Z"`).Has("items.0.history.1.reason", `"replaced"`).
			Has("items.0.history.2.reason", `"buffer_full"`).Has("items.0.history.3.reason", `"buffered"`)
		second := s.newest()
		s.cancel(s.Await(second, "paused").String("id"))
		s.Get("/api/v1/runs/"+second).Has("outputs.at", `"2027-01-01T12:01:00Z"`)
		s.runs().Has("items.#", "2")
	})
}

func TestCancelLetsAStepFinishAndTerminateDoesNot(t *testing.T) {
	testkit.Covers(t, "TRIG-1", "ORC-15", "DUR-6")
	for policy, want := range map[string]string{"cancel": "finished", "terminate": "cut off"} {
		t.Run(policy, func(t *testing.T) {
			testkit.OnBothDatabases(t, func(t *testing.T, db string) {
				entered, release, ended := make(chan struct{}, 2), make(chan struct{}), make(chan string, 2)
				slow := node.New("slow", func(ctx context.Context, in struct{}) (struct{}, error) {
					entered <- struct{}{}
					select {
					case <-release:
						ended <- "finished"
					case <-ctx.Done():
						ended <- "cut off"
					}
					return in, ctx.Err()
				}, node.Waits)
				s := startClocked(t, db, slow)
				s.Publish(`{id: job, nodes: {tick: {type: schedule_trigger, config: {every: 1m, overlap: ` + policy + `}}, slow: {type: slow}, log: {type: logger}},
				edges: [tick.trigger -> slow.trigger, slow.trigger -> log.trigger]}`)
				s.pass(time.Minute)
				first := s.newest()
				<-entered
				s.pass(time.Minute)
				<-entered
				servertest.Eventually(t, "the first run has its mail", func() bool {
					mail, err := s.Store.Mail(t.Context(), first, 0)
					return err == nil && len(mail) == 0
				})
				close(release)
				if got := []string{<-ended, <-ended}; got[0] != want && got[1] != want || policy == "cancel" && got[0] != got[1] {
					t.Errorf("%s: the steps ended as %q", policy, got)
				}
				s.Await(first, "cancelled")
				s.Await(s.newest(), "completed")
			})
		})
	}
}

func TestJitterOutlastsARestart(t *testing.T) {
	testkit.Covers(t, "TRIG-2")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startClocked(t, db)
		s.Publish(waitingWorkflow)
		s.addTrigger(`"conditions": {"cron_schedule": {"mode": "advanced", "cron_expression": "0 * * * *", "jitter_min": 100, "jitter_max": 3000}}`)
		s.Do("POST /api/flowdrop/triggers", `{"id": "prompt", "workflow_id": "job", "node_id": "start", "event_type": "cron.run",
			"conditions": {"cron_schedule": {"cron_expression": "0 12 * * *"}}}`).Is(http.StatusCreated)
		s.pass(30 * time.Second)
		s.cancel(s.Get("/api/flowdrop/triggers/prompt/history").String("data.history.0.pipeline_id"))
		until := s.history().At("data.next_run").(int64)
		if until < noon+100 || until > noon+3000 {
			t.Fatalf("it is held for %d seconds", until-noon)
		}
		s.Restart()
		s.pass(time.Duration(until-noon-1) * time.Second)
		s.history().Has("data.run_count", "0").Has("data.next_run", value.Text(until))
		s.pass(time.Second)
		s.history().Has("data.run_count", "1").Has("data.history.0.scheduled_at", strconv.Itoa(noon))
	})
}

func TestATickThatCannotStartItsWorkflowSaysWhy(t *testing.T) {
	t.Parallel()
	s := startClocked(t, "")
	s.Publish(`{id: job, inputs: {text: {to: say.text, required: true}}, nodes: {tick: {type: schedule_trigger, config: {every: 1m}}, say: {type: text_output}}}`)
	s.pass(time.Minute)
	if report := s.schedules().Has("items.0.history.0.reason", `"cannot_start"`).Has("items.0.next.#", "5"); !strings.Contains(report.String("items.0.history.0.detail"), "text") {
		t.Errorf("the input is not named: %s", report.Text)
	}
}

func TestAnyNodeMayHaveAPlan(t *testing.T) {
	t.Parallel()
	type settings struct {
		Hour string `json:"hour" node:"setting"`
	}
	nothing := func(context.Context, settings) (out struct{}, err error) { return out, nil }
	s := startClocked(t, "", node.New("daily", nothing, node.FiresOn(func(settings *value.Object) node.Schedule {
		return node.Schedule{Cron: "0 " + settings.Text("hour") + " * * *"}
	})))
	s.Do("POST /api/v1/schedules/preview", `{"type": "daily", "config": {"hour": "7"}}`).Has("next.0", `"2027-01-02T07:00:00Z"`).Has("plan.cron", `"0 7 * * *"`)
	s.Do("POST /api/v1/schedules/preview", `{"type": "logger", "config": {}}`).Refused(http.StatusBadRequest, "NOT_SCHEDULED")
	s.importing(`{id: job, nodes: {tick: {type: daily, config: {hour: "25"}}}}`).Has("items.0.problems.0.code", `"SCHEDULE_INVALID"`).Has("items.0.outcome", `"refused"`)
	s.Publish(`{id: job, nodes: {tick: {type: daily, config: {hour: "12"}}}}`)
	s.pass(time.Minute)
	s.Await(s.newest(), "completed")

	if _, err := local.New(local.Options{Processors: []*node.Processor{node.New("planless", nothing, node.IsScheduledTrigger)}}); err == nil || !strings.Contains(err.Error(), "planless") {
		t.Errorf("a scheduled trigger with no plan: %v", err)
	}
}

func (c clocked) importing(texts ...string) *servertest.Reply {
	var files []any
	for _, text := range texts {
		files = append(files, value.ObjectOf("name", "file.yml", "text", text))
	}
	return c.Do("POST /api/v1/import", value.ObjectOf("files", files)).Is(http.StatusOK)
}

func TestAnImportJudgesAParentByTheChildThatCameBeforeIt(t *testing.T) {
	t.Parallel()
	s := startClocked(t, "")
	child := func(input string) string {
		return `{id: child, inputs: {` + input + `: say.text}, nodes: {say: {type: text_output}}}`
	}
	s.Publish(child("old"))
	s.importing(child("new"), `{id: parent, nodes: {text: {type: text_input}, call: {type: flowdrop_workflow_child}}, edges: [text.text -> call.old]}`).
		Has("items.0.outcome", `"imported"`).Has("items.1.outcome", `"refused"`)
	s.Publish(`{id: parent, nodes: {text: {type: text_input}, call: {type: flowdrop_workflow_child}}, edges: [text.text -> call.new]}`)
}
