package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/clients/openid"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/oauthtest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

type claims = oauthtest.Claims

const oidcSite = "https://weir.example/in"

// sso is a sign-in that one server begins and another, on Postgres, finishes.
type sso struct {
	*oauthtest.Provider
	first, second *servertest.Server
}

func startSSO(t *testing.T, provider *oauthtest.Provider, db, groupsClaim string) sso {
	s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db, PublicURL: oidcSite, OIDC: openid.Settings{
		Issuer: provider.URL, ClientID: oauthtest.ClientID, ClientSecret: oauthtest.ClientSecret, Label: "Acme", GroupsClaim: groupsClaim,
		Roles: []string{"cn=dev,dc=acme=editor", "staff=viewer", "it=admin"},
	}}})
	if db == "" {
		return sso{provider, s, s}
	}
	return sso{provider, s, servertest.Start(t, s.Options())}
}

func cookieOf(reply *servertest.Reply, start string) *http.Cookie {
	for _, cookie := range (&http.Response{Header: reply.Header}).Cookies() {
		if strings.HasPrefix(cookie.Name, start) {
			return cookie
		}
	}
	return nil
}

func holding(c *servertest.Client, cookie *http.Cookie) *servertest.Client {
	return c.As("").With("Cookie", cookie.Name+"="+cookie.Value)
}

// begin goes as far as the provider's redirect.
func (s sso) begin(page string) (ticket *http.Cookie, callback string) {
	started := s.first.As("").Do("GET /oidc/start?return="+url.QueryEscape(page), nil).Is(http.StatusSeeOther)
	back := (&servertest.Client{T: s.first.T}).Do("GET "+started.Header.Get("Location"), nil).Is(http.StatusFound)
	return cookieOf(started, "weir_oidc_"), "GET " + strings.TrimPrefix(back.Header.Get("Location"), oidcSite)
}

func (s sso) try(idToken, userInfo claims) *servertest.Reply {
	s.SignInAs(idToken, userInfo)
	ticket, callback := s.begin("/")
	return holding(s.second.Client, ticket).Do(callback, nil)
}

func (s sso) enter(idToken, userInfo claims) *servertest.Client {
	s.first.T.Helper()
	return holding(s.second.Client, cookieOf(s.try(idToken, userInfo).Is(http.StatusSeeOther), api.SessionCookie))
}

func keptOut(t *testing.T, reply *servertest.Reply, status int, why string) {
	t.Helper()
	if reply.Status != status || !strings.Contains(reply.Text, why) || cookieOf(reply, api.SessionCookie) != nil {
		t.Errorf("want %d, %q and no session, got %d: %s", status, why, reply.Status, reply.Text[strings.Index(reply.Text, "<main>")+1:])
	}
}

func TestAnAccountFollowsItsProvider(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := startSSO(t, oauthtest.Start(t), db, "")
		admin := s.second.Client
		ada := func(groups ...string) claims {
			return claims{"sub": "1", "preferred_username": "ada@acme.example", "email": "ada@acme.example", "email_verified": true, "groups": append(groups, "other")}
		}
		keptOut(t, s.try(ada(), nil), http.StatusForbidden, "none of your groups has a role")
		keptOut(t, s.try(claims{"sub": "1"}, nil), http.StatusForbidden, "named no groups")
		admin.Get("/api/v1/users").Has("items.#", "0")

		browser := s.enter(ada("staff", "cn=dev,dc=acme"), nil)
		id := browser.Get("/api/v1/session").Has("oidc_label", `"Acme"`).Has("user.name", `"ada"`).Has("user.email", `"ada@acme.example"`).
			Has("user.roles", `["editor","viewer"]`).Has("user.oidc", "true").String("user.id")
		token := admin.As(browser.Do("POST /api/v1/tokens", `{"name": "cli"}`).Is(http.StatusCreated).String("token"))
		user := "PATCH /api/v1/users/" + id
		admin.Do(user, value.ObjectOf("password", password)).Refused(http.StatusConflict, "OIDC_USER")
		admin.Do(user, `{"roles": ["admin"]}`).Refused(http.StatusConflict, "OIDC_USER")

		s.enter(claims{"sub": "1", "preferred_username": "renamed", "groups": "staff"}, nil)
		token.Get("/api/v1/session").Has("user.name", `"ada"`).Has("user.roles", `["viewer"]`)

		if err := s.second.Store.Write(t.Context(), func(tx *store.Tx) error {
			return tx.PutIdentity(id, &store.Identity{Issuer: s.URL, Subject: "1", SeenAt: store.Now() - store.Time((30 * 24 * time.Hour).Microseconds())})
		}); err != nil {
			t.Fatal(err)
		}
		token.Do("GET /api/v1/workflows", nil).Refused(http.StatusUnauthorized, "INVALID_TOKEN")
		s.enter(ada("staff"), nil)
		token.Get("/api/v1/workflows")

		keptOut(t, s.try(ada(), nil), http.StatusForbidden, "none of your groups")
		token.Do("GET /api/v1/workflows", nil).Is(http.StatusForbidden)
		browser.Do("GET /api/v1/workflows", nil).Is(http.StatusUnauthorized)

		admin.Do(user, `{"disabled": true}`).Is(http.StatusOK).Has("oidc.subject", `"1"`)
		keptOut(t, s.try(ada("it"), nil), http.StatusForbidden, "has been disabled")
		admin.Get("/api/v1/audit?action=session.refuse").Has("items.#", "4").Has("items.0.detail.reason", `"USER_DISABLED"`)
		admin.Get("/api/v1/audit?action=session.start").Has("items.#", "3").Has("items.0.actor", `"ada"`)
		admin.Get("/api/v1/audit?action=user.create").Has("items.0.detail.roles", `["editor","viewer"]`)

		admin.Do("DELETE /api/v1/users/"+id, nil).Is(http.StatusNoContent)
		if s.enter(ada("staff"), nil).ID() == id {
			t.Error("a deleted account came back")
		}
	})
}

func TestOIDC(t *testing.T) {
	t.Parallel()
	provider := oauthtest.Start(t)
	provider.SetDown(true)
	s := startSSO(t, provider, "", "realm.roles")
	staff := func(more claims) claims {
		more["realm"] = claims{"roles": []string{"staff"}}
		return more
	}

	// A provider that was down at the start is asked again.
	keptOut(t, s.first.Do("GET /oidc/start", nil), http.StatusServiceUnavailable, "Acme cannot be reached")
	provider.SetDown(false)

	// No name or address leads to another's account.
	s.first.Do("POST /api/v1/users", `{"name": "Root", "email": "root@acme.example", "roles": ["admin"]}`).Is(http.StatusCreated)
	for name, told := range map[string]claims{
		"root-2":     {"preferred_username": "root", "email": "ROOT@acme.example", "email_verified": true},
		"boss":       {"email": "boss@acme.example", "email_verified": false},
		"system-2":   {"name": "system"},
		"roleadmin":  {"name": " <role:admin>"},
		"Zoë O'Neil": {"name": "Zoe\u0308 O'Neil"},
		"user":       {},
	} {
		told["sub"] = name
		s.enter(staff(told), nil).Get("/api/v1/session").Has("user.name", value.JSON(name)).Has("user.email", "null").Has("user.roles", `["viewer"]`)
	}
	s.enter(claims{"sub": "thin"}, staff(claims{"name": "Thin"})).Get("/api/v1/session").Has("user.name", `"Thin"`)

	// What the provider did not say to this client, in this attempt, does not count.
	for name, wrong := range (claims{"nonce": "other", "aud": "other", "azp": "other", "iss": "https://other.example", "exp": 1, "sub": ""}) {
		told := staff(claims{"sub": "2"})
		told[name] = wrong
		keptOut(t, s.try(told, nil), http.StatusForbidden, "could not be confirmed")
	}
	keptOut(t, s.try(claims{"sub": "2"}, staff(claims{"sub": "3"})), http.StatusForbidden, "could not be confirmed")
	keptOut(t, s.try(nil, nil), http.StatusForbidden, "access_denied")
	provider.SetForging(true)
	keptOut(t, s.try(staff(claims{"sub": "2"}), nil), http.StatusForbidden, "could not be confirmed")
	provider.SetForging(false)

	// An answer serves once, and only in the browser that asked.
	mine, callback := s.begin("/")
	theirs, _ := s.begin("/")
	theirs.Name = mine.Name
	if !mine.Secure || !mine.HttpOnly || mine.Path != "/in/oidc/callback" {
		t.Errorf("the ticket is %v", mine)
	}
	keptOut(t, s.first.As("").Do(callback, nil), http.StatusBadRequest, "another browser")
	keptOut(t, holding(s.first.Client, theirs).Do(callback, nil), http.StatusBadRequest, "another browser")
	holding(s.first.Client, mine).Do(callback, nil).Is(http.StatusSeeOther)
	keptOut(t, holding(s.first.Client, mine).Do(callback, nil), http.StatusForbidden, "could not be confirmed")

	for page, want := range map[string]string{
		"/runs?workflow=a%20b": "/runs?workflow=a%20b", "": "/", "https://other.example": "/", "@other.example": "/", "//other.example": "/",
		`/\other.example`: "/", "/../out": "/", "/%2E%2e/out": "/", "/.\t./out": "/", "/..#": "/",
	} {
		ticket, callback := s.begin(page)
		if got := holding(s.first.Client, ticket).Do(callback, nil).Header.Get("Location"); got != oidcSite+want {
			t.Errorf("%q leads to %q", page, got)
		}
	}
}
