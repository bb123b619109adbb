// Package openid asks an OpenID Connect provider who a person is. The operator
// names the provider, so it is reached without the guard on nodes' requests.
package openid

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const patience = 10 * time.Second

// ErrOtherIssuer is a fault of the settings, and no outage.
var ErrOtherIssuer = errors.New("--oidc-issuer must be exactly what the provider calls itself")

// Provider is one, which need not be up.
type Provider struct {
	// Label and GroupsClaim have their defaults filled in.
	Settings
	mappings    []mapping
	redirectURL string
	client      *http.Client
	discovered  atomic.Pointer[oidc.Provider]
}

// New checks the settings, and returns nil if there are none.
func New(s Settings, redirectURL string) (*Provider, error) {
	if s.isZero() {
		return nil, nil
	} else if err := s.check(); err != nil {
		return nil, err
	}
	mappings, err := readMappings(s.Roles)
	if err != nil {
		return nil, err
	}
	scopes := strings.Fields(strings.ReplaceAll(cmp.Or(strings.Join(s.Scopes, ","), DefaultScopes), ",", " "))
	s.Scopes = append([]string{oidc.ScopeOpenID}, slices.DeleteFunc(scopes, func(scope string) bool { return scope == oidc.ScopeOpenID })...)
	s.Label, s.GroupsClaim = cmp.Or(s.Label, "SSO"), cmp.Or(s.GroupsClaim, DefaultGroupsClaim)
	return &Provider{Settings: s, mappings: mappings, redirectURL: redirectURL, client: &http.Client{Timeout: patience}}, nil
}

// Discover reads the provider's description, unless it has been read.
func (p *Provider) Discover(ctx context.Context) error {
	if p.discovered.Load() != nil {
		return nil
	}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.Issuer)
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		return fmt.Errorf("%w, which is %q", ErrOtherIssuer, mismatch.Discovered)
	} else if err == nil {
		p.discovered.Store(found)
	}
	return err
}

func (p *Provider) flow() *oauth2.Config {
	return &oauth2.Config{ClientID: p.ClientID, ClientSecret: p.ClientSecret, Scopes: p.Scopes, RedirectURL: p.redirectURL, Endpoint: p.discovered.Load().Endpoint()}
}

// Attempt ties a provider's answer to the browser that asked.
type Attempt struct{ State, Nonce, Verifier string }

// Begin returns the address at which a person signs in.
func (p *Provider) Begin(ctx context.Context) (string, Attempt, error) {
	if err := p.Discover(ctx); err != nil {
		return "", Attempt{}, err
	}
	a := Attempt{rand.Text(), rand.Text(), oauth2.GenerateVerifier()}
	return p.flow().AuthCodeURL(a.State, oidc.Nonce(a.Nonce), oauth2.S256ChallengeOption(a.Verifier)), a, nil
}

// Finish exchanges the code that the person came back with.
func (p *Provider) Finish(ctx context.Context, a Attempt, code string) (*Person, error) {
	if err := p.Discover(ctx); err != nil {
		return nil, err
	}
	ctx, provider := oidc.ClientContext(ctx, p.client), p.discovered.Load()
	token, err := p.flow().Exchange(ctx, code, oauth2.VerifierOption(a.Verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // Its body may repeat the secret.
		return nil, fmt.Errorf("the provider refused the code with %s %q; check --oidc-client-id and WEIR_OIDC_CLIENT_SECRET", refused.Response.Status, refused.ErrorCode)
	} else if err != nil {
		return nil, err
	}
	signed, _ := token.Extra("id_token").(string)
	id, err := provider.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, signed)
	if err != nil {
		return nil, err
	}
	var told claims
	switch err := id.Claims(&told); {
	case err != nil:
		return nil, err
	case id.Nonce != a.Nonce:
		return nil, errors.New("the ID token has another attempt's nonce")
	case id.Subject == "":
		return nil, errors.New("the ID token has no subject")
	case cmp.Or(told.text("azp"), p.ClientID) != p.ClientID:
		return nil, errors.New("the ID token was given to another client")
	}
	sources := []claims{told}
	if (told.at(p.GroupsClaim) == nil || told.text("email") == "") && provider.UserInfoEndpoint() != "" { // Some keep their ID tokens thin.
		var more claims
		if info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token)); err != nil {
			return nil, fmt.Errorf("asking for the user's claims: %w", err)
		} else if info.Subject != id.Subject || info.Claims(&more) != nil {
			return nil, errors.New("the provider's user info is not of the ID token's subject")
		}
		sources = append(sources, more)
	}
	return personOf(p.Issuer, id.Subject, p.GroupsClaim, sources), nil
}
