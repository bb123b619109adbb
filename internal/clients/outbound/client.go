// Package outbound is the one HTTP client by which nodes reach the network.
//
// It connects only to public addresses and to those that the operator allows.
// The check is made on the very address that is dialled, for the first request
// and for each redirect alike, so a name cannot resolve one way for the check
// and another for the call (NET-1, NET-2). For the same reason it uses no proxy
// from the environment.
package outbound

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/weirflow/weir/node"
)

// DefaultMaxBody is the size of the largest response body, unless configured.
const DefaultMaxBody = 32 << 20

const mostHeaderBytes = 1 << 20

// Config sets up a [Client]. Its zero value reaches public addresses only.
type Config struct {
	// AllowHosts lists internal hosts that may be called: a name or an address,
	// either with an optional port, or a CIDR range.
	AllowHosts []string
	// MaxBody limits a response body, in bytes after decompression.
	MaxBody int64
	// Transport stands in for the network, to mock outside services. It does its
	// own dialling, so the guard can refuse only an address written in the URL.
	Transport http.RoundTripper
	// Resolver and Dialer default to the system's.
	Resolver Resolver
	Dialer   Dialer
}

// Resolver finds a name's addresses, as [net.Resolver] does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Dialer connects to an address, as [net.Dialer] does. It is never given a name.
type Dialer interface {
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

// Client implements [node.HTTPClient]. It is safe for concurrent use. What it
// refuses, it refuses with a [*node.Error].
type Client struct {
	// Each has its own pool, so that a connection opened with the guard lifted
	// never serves a guarded request.
	guarded, unguarded *route
	detours            *lru.Cache[detour, *route]
	config             Config
	allowed            allowList
	maxBody            int64
}

// New checks the configuration and returns a client.
func New(config Config) (*Client, error) {
	if config.MaxBody < 0 {
		return nil, fmt.Errorf("the limit on response bodies is %d bytes; it cannot be negative", config.MaxBody)
	}
	allowed, err := parseAllowList(config.AllowHosts)
	if err != nil {
		return nil, err
	}
	if config.Resolver == nil {
		config.Resolver = net.DefaultResolver
	}
	if config.Dialer == nil {
		config.Dialer = &net.Dialer{}
	}
	detours, err := lru.NewWithEvict(mostDetours, func(_ detour, r *route) { r.pool.CloseIdleConnections() })
	return &Client{
		detours: detours, config: config, allowed: allowed,
		guarded:   newRoute(config, allowed.orPublic),
		unguarded: newRoute(config, func(string, netip.AddrPort) bool { return true }),
		maxBody:   cmp.Or(config.MaxBody, DefaultMaxBody),
	}, err
}

// Do sends a request. Its context bounds the whole call, the body included.
func (c *Client) Do(req *http.Request, options node.HTTPOptions) (*http.Response, error) {
	return c.DoSigned(req, options, nil)
}

// DoSigned is Do with a credential, unless the signer is nil.
func (c *Client) DoSigned(req *http.Request, options node.HTTPOptions, signer Signer) (*http.Response, error) {
	route, err := c.routeFor(options)
	if err != nil {
		return nil, err
	}
	client := http.Client{Transport: route, CheckRedirect: followRedirect}
	if signer != nil {
		client.Transport = signing{route, signer}
	}
	if options.Admit != nil {
		if err := options.Admit(req.URL); err != nil {
			return nil, err
		} else if route.proxy != nil {
			if err := options.Admit(route.proxy); err != nil {
				return nil, err
			}
		}
		client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
			return cmp.Or(options.Admit(next.URL), followRedirect(next, earlier))
		}
	}
	if options.CheckOnly {
		return nil, route.check(req.Context(), req.URL)
	}
	if options.NoRedirects {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	resp, err := client.Do(req)
	if refusal, ok := errors.AsType[*node.Error](err); ok {
		return nil, refusal // The wrapper repeats the URL, whose query may hold a secret.
	}
	if err != nil {
		return nil, err
	}
	if options.Streamed && resp.StatusCode < http.StatusMultipleChoices {
		return resp, nil
	}
	return limitBody(resp, req.Method, c.maxBody)
}

// Close ends the pooled connections that are idle.
func (c *Client) Close() {
	c.guarded.pool.CloseIdleConnections()
	c.unguarded.pool.CloseIdleConnections()
	c.detours.Purge()
}

// newPool keeps enough idle connections that a burst of jobs calling one host
// reuses them, where the standard two would use up the machine's ports.
func newPool(dial func(ctx context.Context, network, address string) (net.Conn, error)) *http.Transport {
	return &http.Transport{
		DialContext:            dial,
		ForceAttemptHTTP2:      true,
		MaxIdleConns:           2048,
		MaxIdleConnsPerHost:    512,
		IdleConnTimeout:        90 * time.Second,
		TLSHandshakeTimeout:    15 * time.Second,
		ExpectContinueTimeout:  time.Second,
		MaxResponseHeaderBytes: mostHeaderBytes,
	}
}
