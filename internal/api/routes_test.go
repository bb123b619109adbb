package api_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"testing"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

// public lists the routes that need no identity.
var public = []string{
	"GET /healthz", "GET /livez", "GET /readyz",
	"GET /api/v1/openapi.json",
	"GET /api/v1/session", "POST /api/v1/session", "DELETE /api/v1/session",
	"POST /api/v1/setup",
	"GET /oidc/start", "GET /oidc/callback",
	"GET /api/v1/chats/*", "GET /api/v1/chats/*/events", "POST /api/v1/chats/*/messages", "POST /api/v1/chats/*/stop",
	"POST /api/v1/chats/*/questions/*/answer", "DELETE /api/v1/chats/*/session",
	"GET /hooks/*", "POST /hooks/*", "PUT /hooks/*", "PATCH /hooks/*", "DELETE /hooks/*",
	"GET /answer/*/*", "POST /answer/*/*", "GET /f/*", "POST /f/*",
}

// personal lists those that need an identity and no permission, since they are about the caller.
var personal = []string{
	"GET /api/v1/permissions",
	"POST /api/v1/session/password",
	"GET /api/v1/tokens", "POST /api/v1/tokens", "DELETE /api/v1/tokens/*",
}

var wildcard = regexp.MustCompile(`\{[^}]*\}`)

// callOf names a route, with this text for each of its wildcards.
func callOf(route api.Route, filler string) string {
	return route.Method + " " + wildcard.ReplaceAllString(route.Path, filler)
}

func TestEveryRouteRefusesACallerWithNoIdentityOrWithoutItsPermission(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-20")
	s := servertest.Start(t, servertest.Options{})
	everything := s.Service.Held(service.System)
	unseen, lacking := slices.Concat(public, personal), map[string]*servertest.Client{}
	for _, route := range s.Router.Routes() {
		name, call := callOf(route, "*"), callOf(route, "1")
		unseen = slices.DeleteFunc(unseen, func(other string) bool { return other == name })
		if slices.Contains(public, name) {
			continue
		}
		for who, stranger := range map[string]*servertest.Client{
			"nobody": s.As(""), "a wrong token": s.As("weir_wrong"), "a wrong cookie": s.As("").With("Cookie", api.SessionCookie+"=wrong"),
		} {
			if reply := stranger.Do(call, "{}"); reply.Status != http.StatusUnauthorized {
				t.Errorf("%s answers %s with %d: %s", name, who, reply.Status, reply.Text)
			}
		}
		if slices.Contains(personal, name) {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(everything), func(p service.Permission) bool {
			return p == service.Administer || slices.Contains(route.Need, p)
		})
		need := fmt.Sprint(route.Need)
		if lacking[need] == nil {
			lacking[need] = s.Holding(others...)
		}
		if reply := lacking[need].Do(call, "{}"); reply.Status != http.StatusForbidden {
			t.Errorf("%s answers a caller with all but %q with %d: %s", name, route.Need, reply.Status, reply.Text)
		}
		for _, needed := range route.Need {
			if !slices.Contains(everything, needed) {
				t.Errorf("%s needs %q, which no role can be given", name, needed)
			}
		}
	}
	if len(unseen) > 0 {
		t.Errorf("there are no such routes: %q", unseen)
	}
}

func TestNoRouteTakesAWriteThatAnotherSiteSendsWithTheCookie(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-9")
	s := servertest.Start(t, servertest.Options{})
	createUser(s.Client, "ada", "admin")
	browser := s.SignIn("ada", password)
	for _, route := range s.Router.Routes() {
		if route.Method == http.MethodGet || route.Public && !route.Session {
			continue
		}
		for header, text := range map[string]string{"Sec-Fetch-Site": "same-site", "Origin": "https://elsewhere.example"} {
			browser.With(header, text).Do(callOf(route, "1"), "{}").Refused(http.StatusForbidden, "CROSS_ORIGIN")
		}
	}
	const write, body = "PUT /api/v1/variables/A", `{"value": "b"}`
	browser.With("Sec-Fetch-Site", "same-origin").With("Origin", s.URL).Do(write, body).Is(http.StatusOK)
	s.With("Sec-Fetch-Site", "cross-site").Do(write, body).Is(http.StatusOK) // No browser adds a token by itself.
}

func TestAnApproverReachesOnlyTheInbox(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "DUR-20")
	s := servertest.Start(t, servertest.Options{})
	approver, inbox := s.User("amy", "approver"), regexp.MustCompile(`/(questions|interrupts)\b`)
	for _, route := range s.Router.Routes() {
		if len(route.Need) > 0 && !inbox.MatchString(route.Path) {
			approver.Do(callOf(route, "1"), "{}").Is(http.StatusForbidden)
		}
	}
	approver.Get("/api/v1/questions")
}
