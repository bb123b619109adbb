package outbound_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/node"
)

const (
	publicIP      = "93.184.216.34"
	otherPublicIP = "93.184.216.35"
)

// network is a fake resolver and dialer. Whatever address it is asked for, it
// connects to the test's own server.
type network struct {
	server *httptest.Server
	dead   string // An address that refuses connections.

	mu      sync.Mutex
	names   map[string][]string
	lookups int
	dialled []string
}

func newNetwork(t *testing.T, handler http.HandlerFunc) *network {
	n := &network{server: httptest.NewServer(handler), names: map[string][]string{
		"site.test":     {publicIP},
		"sub.site.test": {publicIP},
		"other.test":    {otherPublicIP},
		"db.test":       {"10.0.0.5"},
		"localhost":     {"::1", "127.0.0.1"},
	}}
	t.Cleanup(n.server.Close)
	return n
}

func (n *network) LookupNetIP(_ context.Context, _, host string) (found []netip.Addr, _ error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lookups++
	for _, text := range n.names[host] {
		found = append(found, netip.MustParseAddr(text))
	}
	return found, nil
}

func (n *network) DialContext(ctx context.Context, _, address string) (net.Conn, error) {
	n.mu.Lock()
	n.dialled = append(n.dialled, address)
	n.mu.Unlock()
	if address == n.dead {
		return nil, errors.New("connection refused")
	}
	return new(net.Dialer).DialContext(ctx, "tcp", n.server.Listener.Addr().String())
}

func (n *network) point(name string, addresses ...string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.names[name] = addresses
}

func (n *network) wantDialled(t *testing.T, want ...string) {
	t.Helper()
	n.mu.Lock()
	defer n.mu.Unlock()
	if !slices.Equal(n.dialled, want) {
		t.Errorf("dialled %v, want %v", n.dialled, want)
	}
}

func (n *network) client(t *testing.T, config outbound.Config) *outbound.Client {
	t.Helper()
	config.Resolver, config.Dialer = n, n
	client, err := outbound.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

// redirector sends a request on to its "to" parameter, and otherwise says "ok".
func redirector(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
		return
	}
	_, _ = io.WriteString(w, "ok")
}

func request(t *testing.T, method, url string, body io.Reader) *http.Request {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, body)
	if err != nil {
		t.Fatal(err)
	}
	return req
}

func send(client *outbound.Client, req *http.Request, options node.HTTPOptions) (string, error) {
	resp, err := client.Do(req, options)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return string(body), err
}

func get(t *testing.T, client *outbound.Client, url string) (string, error) {
	t.Helper()
	return send(client, request(t, http.MethodGet, url, nil), node.HTTPOptions{})
}

// wantCode checks the code of a refusal. The empty code is success.
func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	refusal, ok := errors.AsType[*node.Error](err)
	if code == "" && err != nil || code != "" && (!ok || refusal.Code != code) {
		t.Errorf("got the error %v, want the code %q", err, code)
	}
}
