// Package oauthtest is a strict OAuth 2 and OpenID Connect provider on loopback, with an API that takes its tokens.
package oauthtest

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
)

// The one client that it knows.
const (
	ClientID     = "weir-client"
	ClientSecret = "k+9/z=client"
)

// Provider serves /authorize, /token and /api. It rotates refresh tokens, and only the newest tokens work.
type Provider struct {
	URL, Host string

	mu              sync.Mutex
	life            int
	before          map[string]func(*http.Request)
	codes           map[string]url.Values
	access, refresh string
	grants          map[string]int

	key              ed25519.PrivateKey
	person, userInfo Claims
	down, forging    bool
}

// Start starts one whose tokens last an hour. It stops with the test.
func Start(t testing.TB) *Provider {
	p, stop := Listen()
	t.Cleanup(stop)
	return p
}

// Listen is [Start] outside a test.
func Listen() (p *Provider, stop func()) {
	p = &Provider{life: 3600, codes: map[string]url.Values{}, grants: map[string]int{}, before: map[string]func(*http.Request){}}
	_, p.key, _ = ed25519.GenerateKey(nil)
	mux := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET /authorize": p.authorize, "POST /token": p.token, "/api": p.api,
		"GET /.well-known/openid-configuration": p.discovery, "GET /keys": p.keys, "GET /userinfo": p.info,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			p.mu.Lock()
			before := p.before[r.URL.Path]
			p.mu.Unlock()
			if before != nil {
				before(r)
			}
			p.mu.Lock()
			defer p.mu.Unlock()
			if p.down {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			handle(w, r)
		})
	}
	server := httptest.NewServer(mux)
	p.URL, p.Host = server.URL, server.Listener.Addr().String()
	return p, server.Close
}

func (p *Provider) change(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

// Before calls a function ahead of each request for a path.
func (p *Provider) Before(path string, do func(*http.Request)) {
	p.change(func() { p.before[path] = do })
}

// SetLife sets expires_in, in seconds, for the tokens to come. A negative one has them expired at once.
func (p *Provider) SetLife(seconds int) { p.change(func() { p.life = seconds }) }

// Withdraw ends the access token early.
func (p *Provider) Withdraw() { p.change(func() { p.access = "" }) }

// Revoke ends the refresh token too.
func (p *Provider) Revoke() { p.change(func() { p.access, p.refresh = "", "" }) }

// Tokens returns the newest.
func (p *Provider) Tokens() (access, refresh string) {
	p.change(func() { access, refresh = p.access, p.refresh })
	return access, refresh
}

// Asked counts the token requests of a grant type, also those that it refused.
func (p *Provider) Asked(grantType string) (times int) {
	p.change(func() { times = p.grants[grantType] })
	return times
}

func answer(w http.ResponseWriter, status int, body map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	asked := r.URL.Query()
	if asked.Get("client_id") != ClientID || asked.Get("response_type") != "code" || asked.Get("code_challenge_method") != "S256" ||
		isOpenID(asked) && (asked.Get("nonce") == "" || asked.Get("state") == "") {
		answer(w, http.StatusBadRequest, map[string]any{"error": "invalid_request"})
		return
	}
	back := url.Values{"state": {asked.Get("state")}}
	if code := rand.Text(); isOpenID(asked) && p.person == nil {
		back.Set("error", "access_denied")
	} else {
		p.codes[code] = asked
		back.Set("code", code)
	}
	http.Redirect(w, r, asked.Get("redirect_uri")+"?"+back.Encode(), http.StatusFound)
}

func (p *Provider) token(w http.ResponseWriter, r *http.Request) {
	grant := r.PostFormValue("grant_type")
	p.grants[grant]++
	if id, secret, _ := r.BasicAuth(); id != ClientID || secret != url.QueryEscape(ClientSecret) {
		answer(w, http.StatusUnauthorized, map[string]any{"error": "invalid_client", "error_description": "not " + secret})
		return
	}
	granted := grant == "client_credentials" || grant == "refresh_token" && p.refresh != "" && r.PostFormValue("refresh_token") == p.refresh
	asked := p.codes[r.PostFormValue("code")]
	if grant == "authorization_code" && asked != nil {
		delete(p.codes, r.PostFormValue("code"))
		proof := sha256.Sum256([]byte(r.PostFormValue("code_verifier")))
		granted = asked.Get("code_challenge") == base64.RawURLEncoding.EncodeToString(proof[:]) && asked.Get("redirect_uri") == r.PostFormValue("redirect_uri")
	}
	if !granted {
		answer(w, http.StatusBadRequest, map[string]any{"error": "invalid_grant"})
		return
	}
	p.access = "access-" + rand.Text()
	body := map[string]any{"access_token": p.access, "token_type": "Bearer", "expires_in": p.life}
	if grant != "client_credentials" {
		p.refresh = "refresh-" + rand.Text()
		body["refresh_token"] = p.refresh
	}
	if isOpenID(asked) {
		body["id_token"] = p.idToken(asked)
	}
	answer(w, http.StatusOK, body)
}

// api echoes the token, as careless services do.
func (p *Provider) api(w http.ResponseWriter, r *http.Request) {
	if token, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); p.access == "" || token != p.access {
		answer(w, http.StatusUnauthorized, map[string]any{"error": "invalid_token"})
		return
	}
	answer(w, http.StatusOK, map[string]any{"token": p.access})
}
