package credential

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/node"
)

const (
	// TokenTimeout is how long a provider has to answer.
	TokenTimeout = 30 * time.Second
	// A token is renewed when a tenth of its life is left, or else this much.
	longestMargin = time.Minute
)

// Token is what a provider has granted.
type Token struct {
	Access  string `json:"access,omitzero"`
	Refresh string `json:"refresh,omitzero"`
	// RenewAt is in Unix milliseconds, and 0 for a token with no stated end.
	RenewAt int64 `json:"renew_at,omitzero"`
	// Problem says why the provider has ended the grant.
	Problem string `json:"problem,omitzero"`
}

func (t Token) usable(now time.Time) bool {
	return t.Access != "" && (t.RenewAt == 0 || now.UnixMilli() < t.RenewAt)
}

func (c *Credential) canRenew(t Token) bool { return c.Kind == ClientCredentials || t.Refresh != "" }

// Ready is false for a credential that a person must connect first.
func (c *Credential) Ready(t Token) bool {
	return !c.IsOAuth() || c.canRenew(t) || t.usable(time.Now())
}

func tokenOf(granted *oauth2.Token) Token {
	token := Token{Access: granted.AccessToken, Refresh: granted.RefreshToken}
	if !granted.Expiry.IsZero() {
		token.RenewAt = granted.Expiry.Add(-min(time.Until(granted.Expiry)/10, longestMargin)).UnixMilli()
	}
	return token
}

// config never lets the library try both ways to send the secret, which would spend a code or a refresh token twice.
func (c *Credential) config(redirectURL string) *oauth2.Config {
	style := oauth2.AuthStyleInHeader
	if c.SecretInBody || c.Secret == "" {
		style = oauth2.AuthStyleInParams
	}
	return &oauth2.Config{
		ClientID: c.ClientID, ClientSecret: strings.TrimSpace(c.Secret), Scopes: c.Scopes, RedirectURL: redirectURL,
		Endpoint: oauth2.Endpoint{AuthURL: c.AuthURL, TokenURL: c.TokenURL, AuthStyle: style},
	}
}

// ConsentURL is where a person grants access. The verifier is PKCE's, for [Client.Exchange].
func (c *Credential) ConsentURL(redirectURL, state string) (address, verifier string) {
	verifier = oauth2.GenerateVerifier()
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier)}
	for name, text := range c.Extra {
		options = append(options, oauth2.SetAuthURLParam(name, text))
	}
	return c.config(redirectURL).AuthCodeURL(state, options...), verifier
}

// Exchange turns the code that a person came back with into a token.
func (c *Client) Exchange(ctx context.Context, name string, found *Credential, redirectURL, code, verifier string) (Token, error) {
	ctx, cancel := c.toProvider(ctx, found)
	defer cancel()
	granted, err := found.config(redirectURL).Exchange(ctx, code, oauth2.VerifierOption(verifier))
	if err != nil {
		return Token{}, providerFailure(name, err, found.Secret, code)
	}
	return tokenOf(granted), nil
}

// fetch returns the token to keep, also when it fails.
func (c *Client) fetch(ctx context.Context, name string, found *Credential, kept Token) (Token, error) {
	if !found.canRenew(kept) {
		return kept, notConnected(name, kept)
	}
	ctx, cancel := c.toProvider(ctx, found)
	defer cancel()
	config := found.config("")
	source := config.TokenSource(ctx, &oauth2.Token{RefreshToken: kept.Refresh})
	if found.Kind == ClientCredentials {
		extra := url.Values{}
		for name, text := range found.Extra {
			extra.Set(name, text)
		}
		source = (&clientcredentials.Config{
			ClientID: config.ClientID, ClientSecret: config.ClientSecret, TokenURL: found.TokenURL,
			Scopes: found.Scopes, EndpointParams: extra, AuthStyle: config.Endpoint.AuthStyle,
		}).TokenSource(ctx)
	}
	granted, err := source.Token()
	if err == nil {
		return tokenOf(granted), nil
	}
	failure := providerFailure(name, err, found.Secret, kept.Refresh)
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.ErrorCode == "invalid_grant" && found.Kind == AuthorizationCode {
		ended := Token{Problem: failure.Message}
		return ended, notConnected(name, ended)
	}
	return kept, failure
}

func notConnected(name string, kept Token) error {
	why := fmt.Sprintf("The credential %q is not connected.", name)
	if kept.Access != "" {
		why = fmt.Sprintf("The token of the credential %q has expired, and its provider gave no refresh token.", name)
	}
	return &node.Error{Code: "credential_not_connected", Message: cmp.Or(kept.Problem, why) + " Connect it on the console's Credentials page."}
}

// providerFailure quotes only the provider's own error fields, and none of the secrets that it was sent.
func providerFailure(name string, err error, sent ...string) *node.Error {
	if refusal, ok := errors.AsType[*node.Error](err); ok {
		return &node.Error{Code: refusal.Code, Message: fmt.Sprintf("The credential %q could not get a token. %s", name, refusal.Message)}
	}
	failure, why := &node.Error{Code: "credential_failed", Retryable: true}, err.Error()
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		status := refusal.Response.StatusCode
		why = fmt.Sprintf("its provider answered %d %s", status, cmp.Or(refusal.ErrorCode, http.StatusText(status)))
		if refusal.ErrorDescription != "" {
			why += " (" + refusal.ErrorDescription + ")"
		}
		failure.Retryable = status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
		failure.RetryAfter = outbound.RetryAfter(refusal.Response.Header, time.Now())
	}
	for _, secret := range sent {
		if secret = strings.TrimSpace(secret); len(secret) >= shortestSecret {
			why = strings.NewReplacer(secret, "<secret>", url.QueryEscape(secret), "<secret>").Replace(why)
		}
	}
	failure.Message = fmt.Sprintf("The credential %q could not get a token: %.400s.", name, why)
	return failure
}

// toProvider has the library's requests pass the guard. They follow no redirect, which would take the secret along.
func (c *Client) toProvider(ctx context.Context, found *Credential) (context.Context, context.CancelFunc) {
	client := &http.Client{
		Transport:     guarded{c.http, node.HTTPOptions{NoRedirects: true, Proxy: found.Proxy, CA: found.CA}},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return context.WithTimeout(context.WithValue(ctx, oauth2.HTTPClient, client), TokenTimeout)
}

type guarded struct {
	client  *outbound.Client
	options node.HTTPOptions
}

func (g guarded) RoundTrip(req *http.Request) (*http.Response, error) {
	return g.client.Do(req, g.options)
}
