package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const asking = `
id: asking
nodes:
  ask: {type: confirmation}
`

// allowed tries each thing that can be done to a waiting run, and names those that were let through.
func allowed(s *servertest.Server, c *servertest.Client, runID string) string {
	s.T.Helper()
	run := "/api/v1/runs/" + runID
	questionID := s.Await(runID, "paused").String("questions.0.id")
	var done []string
	for _, list := range [][3]string{{"list", "/api/v1/runs", runID}, {"inbox", "/api/v1/questions", questionID}} {
		if strings.Contains(c.Do("GET "+list[1], nil).Text, list[2]) {
			done = append(done, list[0])
		}
	}
	for _, try := range [][3]string{
		{"view", "GET " + run}, {"jobs", "GET " + run + "/jobs"}, {"pause", "POST " + run + "/pause"}, {"resume", "POST " + run + "/resume"},
		{"answer", "POST /api/v1/questions/" + questionID + "/answer", `{"value": "not a yes or a no"}`},
		{"rerun", "POST " + run + "/rerun"}, {"cancel", "POST " + run + "/cancel"},
	} {
		switch reply := c.Do(try[1], try[2]); {
		case reply.Status < http.StatusMultipleChoices, reply.String("error_code") == "INVALID_ANSWER", reply.String("error_code") == "RUN_NOT_ENDED":
			done = append(done, try[0])
		default:
			reply.Is(http.StatusForbidden)
		}
	}
	return strings.Join(done, " ")
}

func TestEachRoleOnItsOwnRunAndOnAnothers(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		testkit.Covers(t, "DUR-20")
		s := start(t, db)
		s.Publish(asking)
		for role, permissions := range map[string][]service.Permission{
			"own":     {service.ExecuteWorkflows, service.ViewOwnRun, service.ViewOwnJob, service.PauseOwnRun, service.CancelOwnRun, service.AnswerOwn},
			"no-jobs": {service.ExecuteWorkflows, service.ViewAnyRun},
		} {
			s.Do("PUT /api/v1/roles/"+role, value.ObjectOf("permissions", permissions)).Is(http.StatusOK)
		}
		const everything = "list inbox view jobs pause resume answer rerun cancel"
		for _, c := range []struct{ role, own, others string }{
			{"admin", everything, everything},
			{"operator", everything, everything},
			{"editor", everything, "list view jobs rerun"},
			{"viewer", "list view jobs", "list view jobs"},
			{"approver", "inbox answer", "inbox answer"},
			{"own", everything, ""},
			{"no-jobs", "list view", "list view"},
		} {
			user := s.User(c.role, "operator")
			own := user.Launch("asking", "{}")
			s.Do("PATCH /api/v1/users/"+user.ID(), value.ObjectOf("roles", []any{c.role})).Is(http.StatusOK)
			if got := allowed(s, user, own); got != c.own {
				t.Errorf("%s, on its own run: got %q, want %q", c.role, got, c.own)
			}
			if got := allowed(s, user, s.Launch("asking", "{}")); got != c.others {
				t.Errorf("%s, on another's run: got %q, want %q", c.role, got, c.others)
			}
		}
	})
}

func TestAQuestionIsForThoseWhomItNames(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		s.Publish(`{id: named, nodes: {ask: {type: confirmation, config: {approvers: [ADA, "role:finance", Cy@example.com]}}}}`)
		s.Do("PUT /api/v1/roles/finance", `{"permissions": []}`).Is(http.StatusOK)
		createUser(s.Client, "cy", "approver")
		owner, run := s.User("olga", "operator"), ""
		for _, named := range []*servertest.Client{s.User("ada", "approver"), s.User("bob", "approver", "finance"), s.SignIn("cy", password)} {
			run = owner.Launch("named", "{}")
			question := "/api/v1/questions/" + s.Await(run, "paused").String("questions.0.id")
			owner.Get("/api/v1/questions").Has("items", "[]")
			owner.Do("POST "+question+"/answer", `{"value": true}`).Refused(http.StatusForbidden, "NOT_AN_APPROVER")
			named.Get("/api/v1/questions").Has("items.#", "1")
			named.Do("POST "+question+"/answer", `{"value": true}`).Is(http.StatusOK).Has("settled_by", value.JSON(named.ID()))
		}
		s.Await(run, "completed")
	})
}

func TestPublishingIsAPermissionOfItsOwn(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	author := s.Holding(service.ViewWorkflows, service.CreateWorkflows, service.EditWorkflows)
	publisher := s.Holding(service.PublishWorkflows)
	author.Do("POST /api/v1/workflows", value.ObjectOf("document", documentOf(s, asking))).Is(http.StatusCreated)
	author.Do("POST /api/v1/workflows/asking/publish", nil).Refused(http.StatusForbidden, "FORBIDDEN")
	publisher.Do("POST /api/v1/workflows/asking/publish", nil).Is(http.StatusOK).Has("published_version", "1")
	publisher.Do("POST /api/v1/import", importOf(asking)).Has("items.0.error_code", `"FORBIDDEN"`)
}
