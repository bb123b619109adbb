package service

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/openid"
	"github.com/weirflow/weir/value"
)

const (
	// OIDCCallbackPath is where a provider sends a person back.
	OIDCCallbackPath = "/oidc/callback"
	// OIDCTime is how long a person may take at the provider.
	OIDCTime = 15 * time.Minute

	// longestReturn keeps a ticket within a cookie's size.
	longestReturn = 2000
)

// oidcTicket is sealed and left with the browser, so that any process can finish what another began.
type oidcTicket struct {
	Attempt openid.Attempt
	Return  string
	Until   int64
}

// OIDCStart sends a person to the provider.
type OIDCStart struct {
	URL, State string
	// Ticket goes in a cookie.
	Ticket string
}

// OIDCAnswer is what a person comes back with.
type OIDCAnswer struct{ Ticket, State, Code, Error, Address string }

// OIDCLabel is the provider's name, or empty if there is none. It needs no identity.
func (s *Service) OIDCLabel() string {
	if s.config.OIDC == nil {
		return ""
	}
	return s.config.OIDC.Label
}

// CheckOIDC returns what is wrong with the settings. A provider that does not answer is only logged.
func (s *Service) CheckOIDC(ctx context.Context) error {
	if s.config.OIDC == nil {
		return nil
	}
	a, err := s.access(ctx)
	if err != nil {
		return err
	}
	for _, id := range s.config.OIDC.Roles() {
		if a.roles.find(id) == nil {
			return fmt.Errorf("--oidc-role: there is no role %q", id)
		}
	}
	if err := s.config.OIDC.Discover(ctx); errors.Is(err, openid.ErrOtherIssuer) {
		return err
	} else if err != nil {
		s.log.Warn("no provider answers at --oidc-issuer; each sign-in will ask again", "error", err)
	}
	return nil
}

func noOIDC() *Refusal {
	return Refuse(NotFound, "OIDC_NOT_CONFIGURED", "This server has no single sign-on.")
}

// BeginOIDC starts a sign-in that ends at a page of the console. It needs no identity.
func (s *Service) BeginOIDC(ctx context.Context, page string) (*OIDCStart, error) {
	if s.config.OIDC == nil {
		return nil, noOIDC()
	}
	address, attempt, err := s.config.OIDC.Begin(ctx)
	if err != nil {
		s.log.Warn("no provider answers at --oidc-issuer", "error", err)
		return nil, Refuse(Unavailable, "OIDC_UNAVAILABLE", "%s cannot be reached at the moment. Try again later.", s.OIDCLabel())
	}
	ticket, err := value.Marshal(oidcTicket{attempt, ownPage(page), time.Now().Add(OIDCTime).Unix()})
	return &OIDCStart{address, attempt.State, base64.RawURLEncoding.EncodeToString(s.store.Seal("oidc", ticket))}, err
}

// ownPage gives the home page for an address that could lead out of the console.
func ownPage(page string) string {
	before, _, _ := strings.Cut(page, "?")
	dotted := strings.ReplaceAll(strings.ToLower(before), "%2e", ".") // As a browser reads it.
	if !strings.HasPrefix(page, "/") || len(page) > longestReturn || path.Clean(dotted) != dotted ||
		strings.ContainsFunc(page, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' || r == '\\' }) {
		return "/"
	}
	return page
}

// FinishOIDC starts a session, and returns the address to go on to. It needs no identity.
func (s *Service) FinishOIDC(ctx context.Context, answer OIDCAnswer) (*SignedIn, string, error) {
	if s.config.OIDC == nil {
		return nil, "", noOIDC()
	}
	var ticket oidcTicket
	sealed, _ := base64.RawURLEncoding.DecodeString(answer.Ticket) // What is damaged does not open.
	opened, err := s.store.Unseal("oidc", sealed)
	if err != nil || value.Unmarshal(opened, &ticket) != nil || ticket.Attempt.State != answer.State || ticket.Until < time.Now().Unix() {
		return nil, "", Refuse(Invalid, "OIDC_EXPIRED", "This sign-in has expired, or was begun in another browser or at another address than %s. Sign in again.", s.PublicURL())
	} else if answer.Error != "" {
		return nil, "", Refuse(Forbidden, "OIDC_DENIED", "%s did not sign you in. It answered %.64q.", s.OIDCLabel(), answer.Error)
	}
	person, err := s.config.OIDC.Finish(ctx, ticket.Attempt, answer.Code)
	if err != nil {
		s.log.Warn("an OIDC sign-in failed", "error", err)
		return nil, "", Refuse(Forbidden, "OIDC_FAILED", "The answer from %s could not be confirmed. Try again, or ask an admin: the server's log says why.", s.OIDCLabel())
	}
	session, err := s.admit(ctx, person, answer.Address)
	return session, s.PublicURL() + ticket.Return, err
}
