package credential

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/hostlist"
	"github.com/weirflow/weir/node"
)

// Source keeps credentials and their tokens. Its errors are [*node.Error].
type Source interface {
	Find(ctx context.Context, name string) (*Credential, Token, error)
	// Renew has one caller at a time, among all that share the source, replace a
	// token with what fetch returns, also together with an error. It is kept before it is returned.
	Renew(ctx context.Context, name string, fetch func(*Credential, Token) (Token, error)) (Token, error)
}

// Client sends requests with the credentials of a source, through the guard.
type Client struct {
	http     *outbound.Client
	source   Source
	renewals singleflight.Group
}

// New returns a client.
func New(client *outbound.Client, source Source) *Client {
	return &Client{http: client, source: source}
}

// With returns a client whose source is made from this one's.
func (c *Client) With(wrap func(Source) Source) *Client { return New(c.http, wrap(c.source)) }

// Usable implements the engine's Credentials.
func (c *Client) Usable(ctx context.Context, name, workflowID string) error {
	found, _, err := c.source.Find(ctx, name)
	if err != nil {
		return err
	}
	return found.admitWorkflow(name, workflowID)
}

// Do implements the engine's Credentials.
func (c *Client) Do(req *http.Request, options node.HTTPOptions, workflowID string, hide func(string)) (*http.Response, error) {
	ctx, name := req.Context(), options.Credential
	found, token, err := c.source.Find(ctx, name)
	if err != nil {
		return nil, err
	} else if err := found.admit(req, options, workflowID); err != nil {
		return nil, err
	}
	options.Proxy, options.CA = found.Proxy, strings.TrimSpace(options.CA+"\n"+found.CA)
	send := func(req *http.Request, key string) (*http.Response, error) {
		s := signer{found, name, key}
		for _, secret := range s.secrets() {
			hide(secret)
		}
		return c.http.DoSigned(req, options, s)
	}
	switch {
	case found.Kind == Basic || options.CheckOnly:
		return send(req, found.Secret)
	case !found.IsOAuth():
		return send(req, strings.TrimSpace(found.Secret))
	}

	if token.usable(time.Now()) {
		resp, err := send(req, token.Access)
		if err != nil || resp.StatusCode != http.StatusUnauthorized || outbound.HasLeft(resp.Request) || !found.canRenew(token) {
			return resp, err
		}
		// The provider has withdrawn the token early, or never said when it expires.
		if req = rewound(req); req == nil {
			return resp, nil
		}
		resp.Body.Close()
	}
	if token, err = c.renew(ctx, name, token); err != nil {
		return nil, err
	}
	return send(req, token.Access)
}

func (c *Credential) admit(req *http.Request, options node.HTTPOptions, workflowID string) error {
	name, hosts := options.Credential, strings.Join(c.Hosts, ", ")
	if err := c.admitWorkflow(name, workflowID); err != nil {
		return err
	}
	switch named := (&url.URL{Scheme: req.URL.Scheme, Host: req.Host}); {
	case !hostlist.Has(c.Hosts, req.URL):
		return notAllowed("The credential %q may not be sent to %s. Its hosts are %s.", name, req.URL.Host, hosts)
	case req.Host != "" && !hostlist.Has(c.Hosts, named): // A shared front end routes by this header.
		return notAllowed("The credential %q may not be sent with the header Host: %s. Its hosts are %s.", name, req.Host, hosts)
	case options.Proxy != "":
		return notAllowed("The credential %q may not go through a proxy that the node names, which could read it. Set the proxy on the credential.", name)
	}
	return nil
}

func (c *Credential) admitWorkflow(name, workflowID string) error {
	if len(c.Workflows) > 0 && !slices.Contains(c.Workflows, workflowID) {
		return notAllowed("The workflow %q may not use the credential %q.", workflowID, name)
	}
	return nil
}

// rewound returns a request that can be sent again, or nil.
func rewound(req *http.Request) *http.Request {
	again := req.Clone(req.Context())
	if req.Body == nil || req.Body == http.NoBody {
		return again
	} else if req.GetBody == nil {
		return nil
	}
	var err error
	if again.Body, err = req.GetBody(); err != nil {
		return nil
	}
	return again
}

// renew replaces a stale token once, however many calls have found it so. It
// outlives a cancelled caller, since a rotated refresh token must not be lost.
func (c *Client) renew(ctx context.Context, name string, stale Token) (Token, error) {
	renewal := c.renewals.DoChan(name+" "+stale.Access, func() (any, error) {
		ctx := context.WithoutCancel(ctx)
		return c.source.Renew(ctx, name, func(found *Credential, kept Token) (Token, error) {
			if kept.Access != stale.Access && kept.usable(time.Now()) {
				return kept, nil
			}
			return c.fetch(ctx, name, found, kept)
		})
	})
	select {
	case <-ctx.Done():
		return Token{}, ctx.Err()
	case result := <-renewal:
		token, _ := result.Val.(Token)
		return token, result.Err
	}
}
