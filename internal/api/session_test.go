package api_test

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const password = "a café password"

func start(t *testing.T, db string) *servertest.Server {
	t.Helper()
	return servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
}

// createUser returns the address of a new user with a password.
func createUser(c *servertest.Client, name string, roles ...string) string {
	c.T.Helper()
	user := value.ObjectOf("name", name, "email", name+"@example.com", "password", password, "roles", roles)
	return "/api/v1/users/" + c.Do("POST /api/v1/users", user).Is(http.StatusCreated).String("id")
}

func signIn(c *servertest.Client, name, password string) *servertest.Reply {
	c.T.Helper()
	return c.As("").Do("POST /api/v1/session", value.ObjectOf("name", name, "password", password))
}

func signedOut(c *servertest.Client) {
	c.T.Helper()
	c.Do("GET /api/v1/permissions", nil).Is(http.StatusUnauthorized)
}

func TestTheSetupLinkCreatesOneAdmin(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		link, err := s.SetupLink(t.Context())
		token, ok := strings.CutPrefix(link, s.URL+"/setup#")
		if err != nil || !ok {
			t.Fatalf("the link is %q (%v)", link, err)
		}
		s.Restart()
		nobody := s.As("")
		setUp := func(token, name, password string) *servertest.Reply {
			return nobody.Do("POST /api/v1/setup", value.ObjectOf("token", token, "name", name, "password", password))
		}
		nobody.Get("/api/v1/session").Has("setup_needed", "true").Has("user", "null").Has("permissions", "[]")
		setUp("", "ada", password).Refused(http.StatusForbidden, "INVALID_SETUP_TOKEN")
		setUp(token+"x", "ada", password).Refused(http.StatusForbidden, "INVALID_SETUP_TOKEN")
		setUp(token, "ada", "").Refused(http.StatusBadRequest, "INVALID_PASSWORD")

		var won, lost *servertest.Reply
		servertest.Together(func() { won = setUp(token, "ada", password) }, func() { lost = setUp(token, "bob", password) })
		if won.Status > lost.Status {
			won, lost = lost, won
		}
		won.Is(http.StatusCreated).Has("setup_needed", "false").Has("user.roles", `["admin"]`)
		lost.Refused(http.StatusConflict, "ALREADY_SET_UP")
		cookie, _, _ := strings.Cut(won.Header.Get("Set-Cookie"), ";")
		nobody.With("Cookie", cookie).Get("/api/v1/users").Has("items.#", "1")
		if link, err := s.SetupLink(t.Context()); link != "" || err != nil {
			t.Errorf("there is still the link %q (%v)", link, err)
		}
	})
}

func TestASessionLastsFromSignInToSignOut(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db, PublicURL: "https://weir.example"}})
		createUser(s.Client, "Ada", "approver")
		// As another keyboard may send them.
		reply := signIn(s.Client, " ADA@example.com ", "a cafe\u0301 password").Is(http.StatusOK).Has("user.name", `"Ada"`)
		reply.Has("permissions", `["resolve any flowdrop interrupts","resolve own flowdrop interrupts"]`)
		cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
		if err != nil || !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode || cookie.Expires.IsZero() {
			t.Fatalf("the cookie is %v (%v)", cookie, err)
		}
		if stored := s.Stored(); strings.Contains(stored, cookie.Value) || strings.Contains(stored, password) || !strings.Contains(stored, "$argon2id$v=19$") {
			t.Error("the database should hold only hashes")
		}
		s.Restart()
		browser := s.As("").With("Cookie", cookie.Name+"="+cookie.Value)
		browser.Get("/api/v1/session").Has("user.name", `"Ada"`)
		signedOut(s.As(cookie.Value))
		signedOut(s.As("").With("Cookie", cookie.Name+"="+s.User("bob").Token))

		// Behind a proxy, Host is not the origin.
		out := browser.With("Origin", "https://weir.example").Do("DELETE /api/v1/session", nil).Is(http.StatusNoContent)
		if cleared := out.Header.Get("Set-Cookie"); !strings.Contains(cleared, "Max-Age=0") {
			t.Errorf("the cookie is not cleared: %s", cleared)
		}
		signedOut(browser)
		browser.Get("/api/v1/session").Has("user", "null")
		browser.Do("DELETE /api/v1/session", nil).Is(http.StatusNoContent)
	})
}

func TestWrongPasswordsAreLimitedAndTellNothing(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := start(t, db)
		ada := createUser(s.Client, "ada")
		createUser(s.Client, "bob")
		s.User("robot")
		wrong := signIn(s.Client, "robot", "").Refused(http.StatusUnauthorized, "WRONG_PASSWORD")
		for _, name := range []string{"ada", "a password in the wrong field"} {
			for range 10 {
				if reply := signIn(s.Client, name, "not the password"); reply.Text != wrong.Text {
					t.Fatalf("%s is told %s", name, reply.Text)
				}
			}
			signIn(s.Client, name, password).Refused(http.StatusTooManyRequests, "TOO_MANY_ATTEMPTS")
		}
		s.Restart()
		signIn(s.Client, "ADA@example.com", password).Refused(http.StatusTooManyRequests, "TOO_MANY_ATTEMPTS")
		s.SignIn("bob", password)
		if _, err := s.Service.SignIn(t.Context(), service.Attempt{Login: "ada", Password: password, Address: "another address"}); err != nil {
			t.Errorf("the owner is locked out elsewhere: %v", err)
		}
		s.Get("/api/v1/audit?action=session.refuse").Has("items.#", "11").Has("items.0.actor", `"ada"`).Has("items.0.detail.address", `"127.0.0.1"`)
		if strings.Contains(s.Stored(), "wrong field") {
			t.Error("a name that nobody has is stored")
		}
		s.Do("PATCH "+ada, `{"password": "one from the admin"}`).Is(http.StatusOK)
		s.SignIn("ada", "one from the admin")
	})
}

func TestANewPasswordEndsTheOtherSessions(t *testing.T) {
	t.Parallel()
	s := start(t, "")
	ada := createUser(s.Client, "ada")
	here, there := s.SignIn("ada", password), s.SignIn("ada", password)
	change := func(c *servertest.Client, current, next string) *servertest.Reply {
		return c.Do("POST /api/v1/session/password", value.ObjectOf("current_password", current, "new_password", next))
	}
	token := s.As(here.Do("POST /api/v1/tokens", `{"name": "mine"}`).Is(http.StatusCreated).String("token"))
	change(token, password, "another password").Refused(http.StatusForbidden, "SESSION_REQUIRED")
	change(here, "not the password", "another password").Refused(http.StatusForbidden, "WRONG_PASSWORD")
	change(here, password, "too short").Refused(http.StatusBadRequest, "INVALID_PASSWORD")
	there.Get("/api/v1/permissions")

	change(here, password, "another password").Is(http.StatusNoContent)
	here.Get("/api/v1/permissions")
	signedOut(there)
	signIn(s.Client, "ada", password).Is(http.StatusUnauthorized)

	s.Do("PATCH "+ada, `{"disabled": true}`).Is(http.StatusOK)
	signedOut(token)
	signIn(s.Client, "ada", "another password").Is(http.StatusUnauthorized)
	s.Do("PATCH "+ada, `{"disabled": false}`).Is(http.StatusOK)
	signedOut(here)
	token.Get("/api/v1/permissions")
	s.SignIn("ada", "another password")
}

func TestOnlyTheCallbackTakesBasicAndItTakesNoCookie(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "INT-19")
	s := start(t, "")
	s.Do("PUT /api/v1/roles/remote", value.ObjectOf("permissions", []service.Permission{service.AnswerCallback})).Is(http.StatusOK)
	createUser(s.Client, "remote", "remote")
	createUser(s.Client, "amy", "approver")
	basic := func(name, password string) *servertest.Client {
		return s.As("").With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(name+":"+password)))
	}
	const callback, answer = "POST /api/flowdrop/interrupts/unknown/callback", `{"value": 1}`
	robot := s.User("robot", "remote")
	for _, allowed := range []*servertest.Client{basic("remote", password), basic("robot", robot.Token), robot} {
		allowed.Do(callback, answer).Refused(http.StatusNotFound, "QUESTION_NOT_FOUND")
	}
	robot.Do(callback, `{"answer": 1}`).Refused(http.StatusBadRequest, "VALUE_REQUIRED")
	robot.Do("POST /api/flowdrop/interrupts/unknown", answer).Is(http.StatusForbidden)
	s.Holding(service.AnswerOwn).Do(callback, answer).Is(http.StatusForbidden)
	basic("amy", password).Do(callback, answer).Is(http.StatusForbidden)
	basic("remote", "not the password").Do(callback, answer).Is(http.StatusUnauthorized)
	challenges := s.SignIn("remote", password).Do(callback, answer).Is(http.StatusUnauthorized).Header.Values("WWW-Authenticate")
	if !slices.Contains(challenges, `Basic realm="Weir"`) {
		t.Errorf("the challenges are %q", challenges)
	}
	basic("amy", password).Do("GET /api/v1/questions", nil).Is(http.StatusUnauthorized)
	robot.Do("GET /api/v1/questions", nil).Is(http.StatusForbidden)
}
