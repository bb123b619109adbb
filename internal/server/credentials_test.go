package server_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/clients/credential"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/oauthtest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

const signedCall = `
id: signed
inputs: {url: call.url}
nodes:
  call: {type: http_request, config: {credential: shop, requiresConfirmation: waive}}
outputs: {body: call.body}
`

func callSigned(c *servertest.Client, address string) *servertest.Reply {
	c.T.Helper()
	return c.Run("signed", value.JSON(value.ObjectOf("url", address)))
}

func withCredentials(t *testing.T, db string) *servertest.Server {
	s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
	s.Publish(signedCall)
	return s
}

func putOAuth(s *servertest.Server, p *oauthtest.Provider, kind string) *servertest.Reply {
	return s.Do("PUT /api/v1/credentials/shop", value.ObjectOf("kind", kind, "hosts", []any{p.Host}, "client_id", oauthtest.ClientID,
		"secret", oauthtest.ClientSecret, "token_url", p.URL+"/token", "auth_url", p.URL+"/authorize")).Is(http.StatusOK)
}

// consent does what a person's browser does at the provider.
func consent(s *servertest.Server) *value.Object {
	address := s.Do("POST /api/v1/credentials/shop/consent", nil).Is(http.StatusOK).String("url")
	browser := &servertest.Client{T: s.T}
	back, err := url.Parse(browser.Do("GET "+address, nil).Is(http.StatusFound).Header.Get("Location"))
	if err != nil || !strings.HasPrefix(back.String(), s.Get("/api/v1/credentials").String("redirect_url")+"?") {
		s.T.Fatalf("came back to %v, %v", back, err)
	}
	return value.ObjectOf("state", back.Query().Get("state"), "code", back.Query().Get("code"))
}

func wantHidden(t *testing.T, text string, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		for _, form := range []string{secret, url.QueryEscape(secret), base64.StdEncoding.EncodeToString([]byte(secret))} {
			if strings.Contains(text, form) {
				t.Errorf("%q can be read", form)
			}
		}
	}
}

func TestTwentyCallsWithAnExpiredTokenRefreshItOnce(t *testing.T) {
	testkit.Covers(t, "H28", "DUR-2")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s, p := withCredentials(t, db), oauthtest.Start(t)
		servers := []*servertest.Server{s}
		if db != "" {
			servers = append(servers, servertest.Start(t, s.Options()))
		}
		putOAuth(s, p, "oauth2_code").Has("ready", "false")
		p.SetLife(-1)
		s.Do("POST /api/v1/consents", consent(s)).Is(http.StatusOK).Has("ready", "true")
		p.SetLife(3600)

		p.Before("/token", func(*http.Request) { time.Sleep(300 * time.Millisecond) }) // So that the calls overlap.
		p.Before("/api", func(r *http.Request) {
			stored, err := s.Store.OutboundCredential(r.Context(), "shop")
			if _, refresh := p.Tokens(); err != nil || stored.Grant.Token.Refresh != refresh {
				t.Errorf("a token was used before it was stored: %v", err)
			}
		})
		var calls []func()
		for i := range 20 {
			calls = append(calls, func() { callSigned(servers[i%len(servers)].Client, p.URL+"/api").Has("status", `"completed"`) })
		}
		servertest.Together(calls...)
		if times := p.Asked("refresh_token"); times != 1 {
			t.Errorf("refreshed %d times", times)
		}

		p.Before("/api", nil)
		s.Restart()
		p.Withdraw()
		callSigned(s.Client, p.URL+"/api").Has("status", `"completed"`)
		access, refresh := p.Tokens()
		wantHidden(t, s.Stored()+s.Get("/api/v1/credentials").Text, access, refresh, oauthtest.ClientSecret)
	})
}

func TestAPersonConnectsACredentialAndTheProviderEndsIt(t *testing.T) {
	t.Parallel()
	s, p := withCredentials(t, ""), oauthtest.Start(t)
	putOAuth(s, p, "oauth2_code")
	callSigned(s.Client, p.URL+"/api").Has("error.code", `"credential_not_connected"`)

	replaced, answer := consent(s), consent(s)
	s.Do("POST /api/v1/consents", replaced).Refused(http.StatusConflict, "CONSENT_EXPIRED")
	s.Do("POST /api/v1/consents", `{"state": ".shop", "code": "x"}`).Refused(http.StatusConflict, "CONSENT_EXPIRED")
	s.Do("POST /api/v1/consents", answer).Is(http.StatusOK)
	s.Do("POST /api/v1/consents", answer).Refused(http.StatusConflict, "CONSENT_EXPIRED")
	wrong := consent(s)
	wrong.Set("code", "another")
	s.Do("POST /api/v1/consents", wrong).Refused(http.StatusUnprocessableEntity, "CONSENT_FAILED")
	s.Do("PUT /api/v1/credentials/shop", `{"description": "Orders"}`).Has("ready", "true")
	callSigned(s.Client, p.URL+"/api").Has("outputs.body", `"{\"token\":\"<secret>\"}\n"`)

	p.Revoke()
	for range 2 {
		callSigned(s.Client, p.URL+"/api").Has("error.code", `"credential_not_connected"`)
	}
	list := s.Get("/api/v1/credentials").Has("items.0.ready", "false")
	if !strings.Contains(list.String("items.0.problem"), "invalid_grant") || p.Asked("refresh_token") != 1 {
		t.Errorf("after %d refreshes: %s", p.Asked("refresh_token"), list.Text)
	}
	s.Do("POST /api/v1/consents", consent(s)).Has("problem", `""`)
	s.Do("PUT /api/v1/credentials/shop", `{"scopes": ["more"]}`).Has("ready", "false")
}

func TestClientCredentialsAreKeptAndPassTheGuard(t *testing.T) {
	t.Parallel()
	s, p := withCredentials(t, ""), oauthtest.Start(t)
	putOAuth(s, p, "oauth2_client").Has("ready", "true")
	for range 2 {
		callSigned(s.Client, p.URL+"/api").Has("status", `"completed"`)
	}
	if times := p.Asked("client_credentials"); times != 1 {
		t.Errorf("asked %d times", times)
	}
	s.Do("POST /api/v1/credentials/shop/consent", nil).Refused(http.StatusConflict, "NOTHING_TO_CONNECT")

	s.Do("PUT /api/v1/credentials/shop", `{"secret": "a+wrong/one"}`).Is(http.StatusOK)
	failed := callSigned(s.Client, p.URL+"/api").Has("error.code", `"credential_failed"`)
	if wantHidden(t, failed.Text, "a+wrong/one"); !strings.Contains(failed.Text, "401 invalid_client") {
		t.Error(failed.Text)
	}
}

func TestAStoredCredentialWinsOverOneThatTheServerWasStartedWith(t *testing.T) {
	t.Parallel()
	p := oauthtest.Start(t)
	s := servertest.Start(t, servertest.Options{Options: local.Options{Credentials: map[string]credential.Credential{
		"shop": {Kind: "oauth2_client", Hosts: []string{p.Host}, ClientID: oauthtest.ClientID, Secret: oauthtest.ClientSecret, TokenURL: p.URL + "/token"},
	}}})
	s.Publish(signedCall)
	callSigned(s.Client, p.URL+"/api").Has("status", `"completed"`)
	putOAuth(s, p, "oauth2_code")
	callSigned(s.Client, p.URL+"/api").Has("error.code", `"credential_not_connected"`)
}

func TestAStoredCredentialIsNeverShown(t *testing.T) {
	testkit.Covers(t, "H16", "DUR-13")
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		const key = "k+9/z=test"
		var received atomic.Value
		echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, password, _ := r.BasicAuth()
			received.Store(r.FormValue("key") + r.Header.Get("Key") + password)
			w.WriteHeader(http.StatusInternalServerError)
			fmt.Fprintln(w, r.RequestURI, r.Header, base64.StdEncoding.EncodeToString([]byte(key)))
		}))
		defer echo.Close()
		s := withCredentials(t, db)
		for _, kind := range []string{"query", "header", "basic"} {
			shown := s.Do("PUT /api/v1/credentials/shop", value.ObjectOf("kind", kind, "hosts", []any{"127.0.0.1"}, "secret", key, "parameter", "key", "username", "ada")).Text
			run := callSigned(s.Client, echo.URL).Has("error.code", `"http_error"`)
			read := s.Get("/api/v1/runs/"+run.String("id")+"/jobs").Text + s.Get("/api/v1/credentials").Text + s.Get("/api/v1/audit").Text
			if wantHidden(t, shown+read+run.Text+s.Stored(), key, "ada:"+key); received.Load() != key {
				t.Errorf("%s: the host got %q", kind, received.Load())
			}
		}
	})
}

func TestACredentialIsCheckedAndLimited(t *testing.T) {
	t.Parallel()
	s, site := withCredentials(t, ""), servertest.NewSite(t)
	const put = "PUT /api/v1/credentials/shop"
	for body, cause := range map[string]string{
		`{"secret": "hush"}`:                   "its kind",
		`{"kind": "bearer", "secret": "hush"}`: "at least one host",
		`{"kind": "bearer", "secret": "hush", "hosts": ["https://a.example"]}`:                  "is not a host",
		`{"kind": "bearer", "secret": "Bearer hush", "hosts": ["a.example"]}`:                   "token alone",
		`{"kind": "bearer", "secret": "abc", "hosts": ["a.example"]}`:                           "at least 4",
		`{"kind": "header", "secret": "hush", "hosts": ["a.example"]}`:                          "name of a header",
		`{"kind": "oauth2_client", "secret": "hush", "hosts": ["a.example"], "client_id": "a"}`: "token URL",
	} {
		if reply := s.Do(put, body).Refused(http.StatusBadRequest, "INVALID_CREDENTIAL"); !strings.Contains(reply.Text, cause) {
			t.Errorf("%s: %s", body, reply.Text)
		}
	}
	callSigned(s.Client, site.URL).Has("error.code", `"credential_missing"`)
	s.Do(put, `{"kind": "bearer", "secret": "hush", "hosts": ["127.0.0.1"], "workflows": ["other"]}`).Is(http.StatusOK)
	callSigned(s.Client, site.URL).Has("error.code", `"credential_not_allowed"`)
	s.Do(put, `{"workflows": ["signed"]}`).Is(http.StatusOK)
	callSigned(s.Client, site.URL).Has("status", `"completed"`)
	s.Do(put, `{"kind": "query", "parameter": "key"}`).Refused(http.StatusBadRequest, "INVALID_CREDENTIAL")
	s.Do(put, `{"proxy": "http://ada:hush@proxy.example:3128"}`).Has("proxy", `"http://proxy.example:3128"`)

	s.Holding(service.EditWorkflows).Get("/api/v1/credentials").Has("items.0.name", `"shop"`)
	s.Do("DELETE /api/v1/credentials/shop", nil).Is(http.StatusNoContent)
	s.Do("DELETE /api/v1/credentials/shop", nil).Refused(http.StatusNotFound, "CREDENTIAL_NOT_FOUND")
}
