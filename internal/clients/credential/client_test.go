package credential_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"github.com/weirflow/weir/internal/clients/credential"
	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/testkit/oauthtest"
	"github.com/weirflow/weir/node"
)

const key = "12:k+9/z"

func clientWith(t *testing.T, config outbound.Config, credentials map[string]credential.Credential) *credential.Client {
	t.Helper()
	guarded, err := outbound.New(config)
	given, fault := credential.NewGiven(credentials)
	if err := cmp.Or(err, fault); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(guarded.Close)
	return credential.New(guarded, given)
}

func loopback(t *testing.T, shop credential.Credential) *credential.Client {
	return clientWith(t, outbound.Config{AllowHosts: []string{"127.0.0.1"}}, map[string]credential.Credential{"shop": shop})
}

// call gives the body, or else the code of the refusal.
func call(ctx context.Context, client *credential.Client, address string, changes ...func(*http.Request, *node.HTTPOptions)) string {
	req, _ := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader("body"))
	options := node.HTTPOptions{Credential: "shop"}
	for _, change := range changes {
		change(req, &options)
	}
	resp, err := client.Do(req, options, "orders", func(string) {})
	if refusal, ok := errors.AsType[*node.Error](err); ok {
		return refusal.Code
	} else if err != nil {
		return err.Error()
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(resp.Body)
	return string(body)
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func echo(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, strings.TrimSpace(r.RequestURI+" "+r.Header.Get("Authorization")+r.Header.Get("X-Key")+r.Referer()))
}

func TestAKeyGoesToItsOriginAndFollowsNoRedirectElsewhere(t *testing.T) {
	other := serve(t, echo)
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch start := strings.TrimSuffix(r.URL.EscapedPath(), "/moved"); {
		case start != r.URL.EscapedPath():
			http.Redirect(w, r, start+"?"+r.URL.RawQuery, http.StatusTemporaryRedirect)
		case strings.HasSuffix(start, "/away"): // It passes on the whole address, as a moved site does.
			http.Redirect(w, r, other+r.RequestURI, http.StatusTemporaryRedirect)
		default:
			echo(w, r)
		}
	})
	for _, c := range []struct{ kind, parameter, path, signed, away string }{
		{"bearer", "", "/a", "/a?q=1 Bearer " + key, "/a/away?q=1"},
		{"basic", "", "/a", "/a?q=1 Basic YWRhOjEyOmsrOS96", "/a/away?q=1"},
		{"header", "X-Key", "/a", "/a?q=1 " + key, "/a/away?q=1"},
		{"query", "key", "/a", "/a?q=1&key=12%3Ak%2B9%2Fz", "/a/away?q=1"},
		{"path", "", "/bot{token}/a%2Fb", "/bot12:k+9%2Fz/a%2Fb?q=1", "credential_not_allowed"},
	} {
		client := loopback(t, credential.Credential{Kind: c.kind, Hosts: []string{"127.0.0.1"}, Secret: key, Username: "ada", Parameter: c.parameter})
		for end, want := range map[string]string{"": c.signed, "/moved": c.signed, "/away": c.away} {
			if got := call(t.Context(), client, home+c.path+end+"?q=1"); got != want {
				t.Errorf("%s at %q: got %q, want %q", c.kind, end, got, want)
			}
		}
	}
}

func TestACredentialIsRefusedOutsideItsLimits(t *testing.T) {
	never := func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was called", r.Host) }
	home, other := serve(t, never), serve(t, never)
	client := loopback(t, credential.Credential{Kind: "path", Hosts: []string{strings.TrimPrefix(home, "http://")}, Secret: key})
	for name, got := range map[string]string{
		"another host":   call(t.Context(), client, other+"/{token}"),
		"a Host header":  call(t.Context(), client, home+"/{token}", func(r *http.Request, _ *node.HTTPOptions) { r.Host = "other.test" }),
		"a node's proxy": call(t.Context(), client, home+"/{token}", func(_ *http.Request, o *node.HTTPOptions) { o.Proxy = other }),
	} {
		if got != "credential_not_allowed" {
			t.Errorf("%s gave %q", name, got)
		}
	}
	if got := call(t.Context(), client, home); got != "invalid_url" {
		t.Errorf("a path with no place for the key gave %q", got)
	}
}

// private resolves every name to a private address, and dials nothing.
type private struct{ t *testing.T }

func (private) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.MustParseAddr("10.0.0.5")}, nil
}

func (p private) DialContext(_ context.Context, _, address string) (net.Conn, error) {
	p.t.Errorf("%s was dialled", address)
	return nil, io.EOF
}

func clientCredentials(host, tokenURL string) credential.Credential {
	return credential.Credential{Kind: "oauth2_client", Hosts: []string{host}, ClientID: oauthtest.ClientID, Secret: oauthtest.ClientSecret, TokenURL: tokenURL}
}

func TestATokenRequestPassesTheGuardAndFollowsNoRedirect(t *testing.T) {
	client := clientWith(t, outbound.Config{Resolver: private{t}, Dialer: private{t}},
		map[string]credential.Credential{"shop": clientCredentials("api.test", "http://login.test/token")})
	if got := call(t.Context(), client, "http://api.test/", func(_ *http.Request, o *node.HTTPOptions) { o.AllowInternal = true }); got != "address_refused" {
		t.Errorf("got %q", got)
	}

	p := oauthtest.Start(t)
	moved := serve(t, http.RedirectHandler(p.URL+"/token", http.StatusTemporaryRedirect).ServeHTTP)
	if got := call(t.Context(), loopback(t, clientCredentials(p.Host, moved)), p.URL+"/api"); got != "credential_failed" || p.Asked("client_credentials") != 0 {
		t.Errorf("got %q", got)
	}
}

func TestAWithdrawnTokenIsRenewedOnceForAllCalls(t *testing.T) {
	p := oauthtest.Start(t)
	p.Before("/api", func(r *http.Request) {
		if body, _ := io.ReadAll(r.Body); string(body) != "body" {
			t.Errorf("the body was %q", body)
		}
	})
	client := loopback(t, clientCredentials(p.Host, p.URL+"/token"))
	for round := 1; round <= 2; round++ {
		var calls sync.WaitGroup
		for range 20 {
			calls.Go(func() {
				if got := call(t.Context(), client, p.URL+"/api"); !strings.Contains(got, "access-") {
					t.Errorf("got %q", got)
				}
			})
		}
		calls.Wait()
		if p.Withdraw(); p.Asked("client_credentials") != round {
			t.Fatalf("asked %d times in %d rounds", p.Asked("client_credentials"), round)
		}
	}
}

func TestATokenOutlivesTheCallThatAskedForIt(t *testing.T) {
	p := oauthtest.Start(t)
	ctx, cancel := context.WithCancel(t.Context())
	p.Before("/token", func(*http.Request) { cancel() })
	client := loopback(t, clientCredentials(p.Host, p.URL+"/token"))
	call(ctx, client, p.URL+"/api")
	if got := call(t.Context(), client, p.URL+"/api"); !strings.Contains(got, "access-") || p.Asked("client_credentials") != 1 {
		t.Errorf("got %q after %d tokens", got, p.Asked("client_credentials"))
	}
}
