package v1_test

import (
	"net/http"
	"testing"

	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

func testDraft(s *servertest.Client, id, more string) *servertest.Reply {
	return s.Do("POST /api/v1/workflows/"+id+"/runs", `{"draft": true, "wait": true`+more+`}`)
}

func TestADraftMakesItsRealCallsUnlessSomebodyChoosesOtherwise(t *testing.T) {
	t.Parallel()
	s, site := servertest.Start(t, servertest.Options{}), servertest.NewSite(t)
	s.Publish(site.In(`
id: w
confirm: false
nodes:
  usual: {type: http_request, config: {url: SITE/usual}}
  chosen: {type: http_request, test: stand_in, config: {url: SITE/chosen}}
edges: [usual.trigger -> chosen.trigger]`))
	run := "/api/v1/runs/" + testDraft(s.Client, "w", "").Is(http.StatusOK).String("id")
	site.Called("/usual", 1)
	site.Called("/chosen", 0)
	s.Get(run).Has("nodes.0.stood_in", "null").Has("nodes.1.stood_in", "true")
	s.Get(run+"/jobs").Has("items.1.stood_in", "true").Has("items.1.outputs.test_note", `"No request was sent. It would have been GET `+site.URL+`/chosen."`)

	dry := testDraft(s.Client, "w", `, "stand_ins": "all"`).Is(http.StatusOK).String("id")
	s.Do("POST /api/v1/runs/"+dry+"/rerun", `{"wait": true}`).Has("status", `"completed"`)
	site.Called("/usual", 1)
	site.Called("/chosen", 0)

	s.Run("w", "{}").Is(http.StatusOK)
	site.Called("/chosen", 1)
	for _, body := range []string{`{"stand_ins": "all"}`, `{"step": true}`} {
		s.Do("POST /api/v1/workflows/w/runs", body).Refused(http.StatusBadRequest, "TEST_NEEDS_DRAFT")
	}
}

const fourSteps = `
id: w
confirm: false
nodes:
  a: {type: http_request, config: {url: SITE/a}}
  b: {type: http_request, config: {url: SITE/b}}
  ask: {type: confirmation}
  c: {type: http_request, config: {url: SITE/c}}
edges: [b.trigger -> ask.trigger, ask.trigger -> c.trigger]`

func TestASteppedTestRunsOneJobAtATimeThroughACrash(t *testing.T) {
	testkit.Covers(t, "DUR-9")
	testkit.OnBothDatabases(t, stepThroughACrash)
}

func stepThroughACrash(t *testing.T, db string) {
	s, site := servertest.Spawn(t, db, "--lease=1s"), servertest.NewSite(t)
	s.Publish(site.In(fourSteps))
	id := testDraft(s.Client, "w", `, "step": true`).Is(http.StatusAccepted).String("id")
	run := "/api/v1/runs/" + id
	s.Get(run).Has("reason", `"step"`).Has("next_node", `"b"`).Has("nodes.0.status", `"completed"`)
	s.Crash()
	s.Revive()
	site.Called("/b", 0)
	s.Do("POST "+run+"/step", nil).Is(http.StatusAccepted)
	s.Until(run, "next_node", `"ask"`)
	site.Called("/b", 1)

	s.Do("POST "+run+"/step", nil).Is(http.StatusAccepted)
	question := s.Until(run, "questions.0.node_id", `"ask"`).String("questions.0.id")
	s.Await(id, "paused").Has("reason", "null")
	s.Do("POST "+run+"/step", nil).Refused(http.StatusConflict, "NOT_BETWEEN_STEPS")
	s.Do("POST /api/v1/questions/"+question+"/answer", `{"value": true}`).Is(http.StatusOK)
	s.Until(run, "next_node", `"c"`)
	site.Called("/c", 0)

	s.Do("POST "+run+"/step", nil).Is(http.StatusAccepted)
	s.Await(id, "completed")
	for _, path := range []string{"/a", "/b", "/c"} {
		site.Called(path, 1)
	}
	s.Do("POST "+run+"/step", nil).Refused(http.StatusConflict, "PIPELINE_TERMINAL")
}

func TestASteppedTestSkipsPinsAndCanGoOnOrStop(t *testing.T) {
	t.Parallel()
	s, site := servertest.Start(t, servertest.Options{}), servertest.NewSite(t)
	s.Publish(site.In(fourSteps))
	id := testDraft(s.Client, "w", `, "step": true, "pinned": {"a": {}, "ask": {}}`).String("id")
	s.Get("/api/v1/runs/"+id).Has("next_node", `"c"`)
	s.User("ed", "editor").Do("POST /api/v1/runs/"+id+"/step", nil).Is(http.StatusForbidden)
	s.Do("POST /api/v1/runs/"+id+"/cancel", nil).Is(http.StatusAccepted)
	s.Await(id, "cancelled")
	site.Called("/c", 0)

	id = testDraft(s.Client, "w", `, "step": true, "pinned": {"ask": {}}`).String("id")
	s.Do("POST /api/v1/runs/"+id+"/resume", nil).Is(http.StatusAccepted)
	s.Await(id, "completed")
	site.Called("/c", 1)
}

func TestSteppingGoesRoundALoopAndPastABranchThatWaits(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Options{})
	s.Publish(`
id: w
nodes:
  ask: {type: confirmation}
  each: {type: foreach, config: {items: [1, 2]}}
  log: {type: logger}
edges: [each.current_item -> log.message, log.message -> each.loop_back]`)
	id := testDraft(s.Client, "w", `, "step": true`).String("id")
	for _, next := range []string{"each", "log", "each", "log", "each"} {
		s.Await(id, "paused").Has("next_node", `"`+next+`"`)
		s.Do("POST /api/v1/runs/"+id+"/step", nil).Is(http.StatusAccepted)
	}
	question := s.Await(id, "paused").Has("next_node", "null").String("questions.0.id")
	s.Do("POST /api/v1/questions/"+question+"/answer", `{"value": true}`).Is(http.StatusOK)
	s.Await(id, "completed")
}
