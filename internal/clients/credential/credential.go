// Package credential signs requests in: with a fixed key, or with an OAuth 2 token that it keeps fresh.
package credential

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/internal/hostlist"
)

// The kinds of credential.
const (
	Bearer            = "bearer"
	Basic             = "basic"
	Header            = "header"
	Query             = "query"
	Path              = "path"
	ClientCredentials = "oauth2_client"
	AuthorizationCode = "oauth2_code"
)

// Kinds lists them.
var Kinds = []string{Bearer, Basic, Header, Query, Path, ClientCredentials, AuthorizationCode}

// shortestSecret is the least that a run can mask.
const shortestSecret = 4

// Credential is how to sign in to some hosts. The public weir.Credential has the same fields, and describes them.
type Credential struct {
	Kind         string            `json:"kind"`
	Hosts        []string          `json:"hosts"`
	Workflows    []string          `json:"workflows,omitzero"`
	Secret       string            `json:"secret,omitzero"`
	Username     string            `json:"username,omitzero"`
	Parameter    string            `json:"parameter,omitzero"`
	ClientID     string            `json:"client_id,omitzero"`
	TokenURL     string            `json:"token_url,omitzero"`
	AuthURL      string            `json:"auth_url,omitzero"`
	Scopes       []string          `json:"scopes,omitzero"`
	Extra        map[string]string `json:"extra,omitzero"`
	SecretInBody bool              `json:"secret_in_body,omitzero"`
	RefreshToken string            `json:"refresh_token,omitzero"`
	Proxy        string            `json:"proxy,omitzero"`
	CA           string            `json:"ca_certificate,omitzero"`
}

// IsOAuth reports whether it signs in with tokens from a provider.
func (c *Credential) IsOAuth() bool {
	return c.Kind == ClientCredentials || c.Kind == AuthorizationCode
}

// Check says what is wrong, in words for the user. It repeats no secret.
func (c *Credential) Check() error {
	switch {
	case !slices.Contains(Kinds, c.Kind):
		return fmt.Errorf("its kind must be one of %s", strings.Join(Kinds, ", "))
	case len(c.Hosts) == 0:
		return errors.New("it needs at least one host that it may be sent to")
	case slices.Contains(c.Workflows, ""):
		return errors.New("one of its workflows' ids is blank")
	}
	if c.Proxy != "" {
		if _, err := outbound.ParseProxy(c.Proxy); err != nil {
			return errors.New("its proxy must be an http, https or socks5 address, such as http://proxy.example:3128")
		}
	}
	if c.CA != "" {
		if _, err := outbound.Trusting(c.CA); err != nil {
			return errors.New("its CA certificate must be in PEM form, whose first line is -----BEGIN CERTIFICATE-----")
		}
	}
	if c.IsOAuth() {
		return cmp.Or(hostlist.Check(c.Hosts), c.checkOAuth())
	}
	return cmp.Or(hostlist.Check(c.Hosts), c.checkKey())
}

func (c *Credential) checkKey() error {
	switch {
	case c.Kind == Basic && (c.Username == "" && c.Secret == "" || strings.Contains(c.Username, ":")):
		return errors.New("it needs a username with no colon, or a password")
	case c.Kind == Basic:
		return nil
	case len(strings.TrimSpace(c.Secret)) < shortestSecret:
		return fmt.Errorf("it needs a secret of at least %d characters, since a shorter one cannot be kept out of what is shown", shortestSecret)
	case !httpguts.ValidHeaderFieldValue(strings.TrimSpace(c.Secret)):
		return errors.New("its secret holds a line break or a control character")
	case c.Kind == Bearer && strings.HasPrefix(strings.ToLower(strings.TrimSpace(c.Secret)), "bearer "):
		return errors.New(`its secret must be the token alone, without "Bearer"`)
	case c.Kind == Header && !httpguts.ValidHeaderFieldName(c.Parameter):
		return errors.New("its parameter must be the name of a header, such as X-API-Key")
	case c.Kind == Query && c.Parameter == "":
		return errors.New("its parameter must be the key's name in the query, such as api_key")
	}
	return nil
}

// ownParameters are those that the protocol sets.
var ownParameters = []string{"client_id", "client_secret", "code_challenge", "code_challenge_method", "grant_type", "redirect_uri", "response_type", "scope", "state"}

func (c *Credential) checkOAuth() error {
	for _, name := range ownParameters {
		if _, given := c.Extra[name]; given {
			return fmt.Errorf("%s cannot be an extra parameter, since Weir sets it", name)
		}
	}
	switch {
	case c.ClientID == "":
		return errors.New("it needs a client ID")
	case c.Kind == ClientCredentials && c.Secret == "":
		return errors.New("it needs the client's secret")
	case !isWebAddress(c.TokenURL):
		return errors.New("it needs a token URL that starts with https:// or http://")
	case c.Kind == AuthorizationCode && !isWebAddress(c.AuthURL) && (c.AuthURL != "" || c.RefreshToken == ""):
		return errors.New("it needs an authorisation URL that starts with https:// or http://")
	}
	return nil
}

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Hostname() != "" && (address.Scheme == "https" || address.Scheme == "http")
}
