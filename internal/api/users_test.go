package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func TestUsersAndRolesAreChecked(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		ada, bob := createUser(s.Client, "Äda", "viewer"), createUser(s.Client, "bob")
		s.Do("PUT /api/v1/roles/finance", `{"permissions": []}`).Is(http.StatusOK).Has("label", `"finance"`)
		s.Do("PATCH "+bob, `{"roles": ["viewer", "finance", "viewer"]}`).Is(http.StatusOK).Has("roles", `["finance","viewer"]`).Has("has_password", "true")
		for _, c := range []struct {
			call, body string
			status     int
			code       string
		}{
			{"POST /api/v1/users", `{"name": "a\u0308DA"}`, 409, "USER_EXISTS"},
			{"PATCH " + bob, `{"email": "äda@EXAMPLE.com"}`, 409, "USER_EXISTS"},
			{"POST /api/v1/users", `{"name": " "}`, 400, "INVALID_NAME"},
			{"POST /api/v1/users", `{"name": "role:finance"}`, 400, "INVALID_NAME"},
			{"POST /api/v1/users", `{"name": "bob@example.com"}`, 400, "INVALID_NAME"},
			{"POST /api/v1/users", `{"name": "System"}`, 400, "INVALID_NAME"},
			{"PATCH " + bob, `{"email": "Bob <b@example.com>"}`, 400, "INVALID_EMAIL"},
			{"PATCH " + bob, `{"password": "short"}`, 400, "INVALID_PASSWORD"},
			{"PATCH " + bob, `{"roles": ["boss"]}`, 400, "UNKNOWN_ROLE"},
			{"PATCH " + bob, `{"admin": true}`, 422, "INVALID_REQUEST"},
			{"PATCH /api/v1/users/nobody", `{}`, 404, "USER_NOT_FOUND"},
			{"PUT /api/v1/roles/Big", `{"permissions": []}`, 400, "INVALID_ID"},
			{"PUT /api/v1/roles/mine", `{"permissions": ["administer user"]}`, 400, "UNKNOWN_PERMISSION"},
			{"PUT /api/v1/roles/viewer", `{"permissions": []}`, 409, "ROLE_BUILT_IN"},
			{"DELETE /api/v1/roles/admin", ``, 409, "ROLE_BUILT_IN"},
			{"DELETE /api/v1/roles/finance", ``, 409, "ROLE_IN_USE"},
			{"DELETE /api/v1/roles/none", ``, 404, "ROLE_NOT_FOUND"},
		} {
			s.Do(c.call, c.body).Refused(c.status, c.code)
		}
		s.Do("DELETE "+ada, nil).Is(http.StatusNoContent)
		if list := s.Get("/api/v1/users").Has("items.#", "1").Has("items.0.email", `"bob@example.com"`); strings.Contains(list.Text, "argon") {
			t.Errorf("a hash is shown: %s", list.Text)
		}
		s.Get("/api/v1/user-names").Has("items.2.name", `"bob"`)
		s.Do("PATCH "+bob, `{"roles": []}`).Is(http.StatusOK).Has("roles", "[]")
		s.Do("DELETE /api/v1/roles/finance", nil).Is(http.StatusNoContent)
		s.Get("/api/v1/roles").Has("items.#", "5")
	})
}

func TestTheLastAdminStays(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		testkit.Covers(t, "DUR-2")
		s := start(t, db)
		s.Do("PUT /api/v1/roles/root", `{"permissions": ["administer flowdrop"]}`).Is(http.StatusOK)
		s.User("robot", "admin") // It cannot sign in.
		last, other := createUser(s.Client, "ada", "root"), createUser(s.Client, "bob", "root")
		var refused, done *servertest.Reply
		servertest.Together(func() { refused = s.Do("DELETE "+last, nil) }, func() { done = s.Do("DELETE "+other, nil) })
		if refused.Status < done.Status {
			refused, done, last = done, refused, other
		}
		done.Is(http.StatusNoContent)
		refused.Refused(http.StatusConflict, "LAST_ADMIN")
		for _, change := range []string{`{"roles": ["editor"]}`, `{"disabled": true}`, `{"password": ""}`} {
			s.Do("PATCH "+last, change).Refused(http.StatusConflict, "LAST_ADMIN")
		}
		s.Do("PUT /api/v1/roles/root", `{"permissions": []}`).Refused(http.StatusConflict, "LAST_ADMIN")
		s.Get("/api/v1/session").Has("setup_needed", "false")
	})
}

func TestNobodyGrantsWhatTheyDoNotHold(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	admin := createUser(s.Client, "ada", "admin")
	adminID := strings.TrimPrefix(admin, "/api/v1/users/")
	adminToken := s.Do("POST /api/v1/tokens", value.ObjectOf("user_id", adminID, "name", "t")).Is(http.StatusCreated).String("id")
	s.Do("PUT /api/v1/roles/auditor", `{"permissions": ["view audit log"]}`).Is(http.StatusOK)
	manager := s.Holding(service.AdministerUsers, service.AnswerAny, service.AnswerOwn)
	amy := createUser(manager, "amy", "approver")
	for _, c := range [][2]string{
		{"POST /api/v1/users", `{"name": "eve", "roles": ["admin"]}`},
		{"PATCH " + amy, `{"roles": ["viewer"]}`},
		{"PATCH /api/v1/users/" + manager.ID(), `{"roles": ["auditor"]}`},
		{"PATCH " + admin, `{"password": "now it is mine"}`},
		{"PATCH " + admin, `{"roles": []}`},
		{"DELETE " + admin, ``},
		{"POST /api/v1/tokens", `{"name": "t", "user_id": "` + adminID + `"}`},
		{"POST /api/v1/tokens", `{"name": "t", "scopes": ["view audit log"]}`},
		{"DELETE /api/v1/tokens/" + adminToken, ``},
		{"PUT /api/v1/roles/" + manager.Get("/api/v1/session").String("user.roles.0"), `{"permissions": ["administer flowdrop"]}`},
		{"PUT /api/v1/roles/auditor", `{"permissions": []}`},
		{"DELETE /api/v1/roles/auditor", ``},
	} {
		manager.Do(c[0], c[1]).Refused(http.StatusForbidden, "PERMISSION_NOT_HELD")
	}
}

func TestATokenActsAsItsOwnerWithinItsScopes(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		testkit.Covers(t, "DUR-20")
		s := start(t, db)
		elsewhere := s
		if db != "" { // A change must reach every server at once.
			elsewhere = servertest.Start(t, s.Options())
		}
		ed := createUser(s.Client, "ed", "editor")
		browser := s.SignIn("ed", password)
		created := browser.Do("POST /api/v1/tokens", `{"name": "ci", "scopes": ["view flowdrop_workflow", "publish flowdrop_workflow"]}`).Is(http.StatusCreated)
		token, revoke := elsewhere.As(created.String("token")), "DELETE /api/v1/tokens/"+created.String("id")
		token.Get("/api/v1/session").Has("user.name", `"ed"`).Has("permissions", `["view flowdrop_workflow","publish flowdrop_workflow"]`)
		token.Do("GET /api/v1/runs", nil).Refused(http.StatusForbidden, "FORBIDDEN")
		token.Do("POST /api/v1/tokens", `{"name": "wider"}`).Refused(http.StatusForbidden, "SESSION_REQUIRED")

		list := browser.Get("/api/v1/tokens").Has("items.#", "1")
		if list.At("items.0.last_used_at") == nil || strings.Contains(list.Text+s.Stored(), token.Token) {
			t.Errorf("the token's use is not noted, or its secret is kept: %s", list.Text)
		}
		s.Do("PATCH "+ed, `{"roles": ["viewer"]}`).Is(http.StatusOK)
		token.Get("/api/v1/session").Has("permissions", `["view flowdrop_workflow"]`)

		createUser(s.Client, "eve", "editor")
		eve := s.SignIn("eve", password)
		eve.Get("/api/v1/tokens").Has("items", "[]")
		for _, call := range []string{revoke, "GET /api/v1/tokens?all=true", "GET /api/v1/tokens?user=" + token.ID()} {
			eve.Do(call, nil).Refused(http.StatusForbidden, "FORBIDDEN")
		}
		eve.Do("POST /api/v1/tokens", value.ObjectOf("name", "t", "user_id", token.ID())).Refused(http.StatusForbidden, "FORBIDDEN")
		s.Get("/api/v1/tokens?all=true").Has("items.#", "1")
		browser.Do(revoke, nil).Is(http.StatusNoContent)
		token.Do("GET /api/v1/session", nil).Refused(http.StatusUnauthorized, "INVALID_TOKEN")
	})
}

func TestATokenEndsWithItsTimeOrItsUser(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	owner := s.User("robot")
	create := func(key string, v any) *servertest.Reply {
		return s.Do("POST /api/v1/tokens", value.ObjectOf("user_id", owner.ID(), "name", "t", key, v))
	}
	create("expires_at", time.Now().Add(-time.Hour)).Refused(http.StatusBadRequest, "INVALID_EXPIRY")
	create("scopes", []any{}).Refused(http.StatusUnprocessableEntity, "INVALID_REQUEST")
	s.Do("POST /api/v1/tokens", `{"name": "t"}`).Refused(http.StatusBadRequest, "USER_REQUIRED")
	s.As(create("expires_at", time.Now().Add(time.Hour)).String("token")).Get("/api/v1/permissions")
	brief := s.As(create("expires_at", time.Now().Add(2*time.Second)).Is(http.StatusCreated).String("token"))
	brief.Until("/api/v1/session", "error_code", `"INVALID_TOKEN"`)

	s.Do("DELETE /api/v1/users/"+owner.ID(), nil).Is(http.StatusNoContent)
	signedOut(owner)
	s.Get("/api/v1/tokens?all=true").Has("items", "[]")
}

func TestTheAuditLogHasWhatWasDoneAndNothingThatWasRefused(t *testing.T) {
	testkit.Covers(t, "DUR-4", "DUR-5")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		ada := createUser(s.Client, "ada", "admin")
		browser := s.SignIn("ada", password)
		browser.Do("DELETE "+ada, nil).Is(http.StatusConflict)
		browser.Do("PUT /api/v1/secrets/KEY", `{"value": "hush hush", "hosts": ["a.example"]}`).Is(http.StatusOK)
		browser.Publish(asking)
		browser.Do("DELETE /api/v1/session", nil)

		var actions []string
		for before := "0"; before != ""; {
			page := s.Get("/api/v1/audit?limit=2&before=" + before)
			for _, entry := range page.At("items").([]any) {
				actions = append(actions, entry.(*value.Object).Text("actor")+" "+entry.(*value.Object).Text("action"))
			}
			before = page.String("next")
		}
		if want := []string{"ada session.end", "ada workflow.publish", "ada secret.set", "ada session.start", "system user.create"}; !slices.Equal(actions, want) {
			t.Errorf("got %q, want %q", actions, want)
		}
		s.Get("/api/v1/audit?target=KEY").Has("items.0.detail", `{"new_value":true,"workflows":[],"hosts":["a.example"]}`)
		s.Get("/api/v1/audit?actor=system").Has("items.0.detail", `{"name":"ada","email":"ada@example.com","roles":["admin"],"has_password":true}`)
	})
}
