package service

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/credential"
	"github.com/weirflow/weir/internal/store"
)

const consentTime = 15 * time.Minute

// RedirectURL is the console's page to which a provider sends a person back.
// That page, signed in, calls [Service.FinishConsent], so no public route is needed.
func (s *Service) RedirectURL() string { return s.config.PublicURL + "/credentials/callback" }

// BeginConsent returns the address at which a person connects a credential. It ends any earlier attempt.
func (s *Service) BeginConsent(ctx context.Context, name string) (address string, err error) {
	if _, err := Allow(ctx, AdministerSecrets); err != nil {
		return "", err
	}
	err = s.store.Write(ctx, func(tx *store.Tx) error {
		c, err := tx.LockOutboundCredential(name)
		if err != nil {
			return noCredential(err, name)
		} else if c.Kind != credential.AuthorizationCode {
			return Refuse(Conflict, "NOTHING_TO_CONNECT", "Only a credential of the kind %s is connected by a person.", credential.AuthorizationCode)
		}
		c.Grant.State, c.Grant.ConsentUntil = rand.Text()+"."+name, store.Now()+store.Time(consentTime.Microseconds())
		address, c.Grant.Verifier = c.ConsentURL(s.RedirectURL(), c.Grant.State)
		return tx.PutOutboundCredential(c)
	})
	return address, err
}

// FinishConsent exchanges the code that the person came back with. A state serves once.
func (s *Service) FinishConsent(ctx context.Context, state, code string) (result Credential, err error) {
	if _, err := Allow(ctx, AdministerSecrets); err != nil {
		return result, err
	}
	_, name, _ := strings.Cut(state, ".")
	stale := Refuse(Conflict, "CONSENT_EXPIRED", "This attempt to connect has expired, or has been used or replaced. Connect again.")
	var asked *store.OutboundCredential
	var verifier string
	if err := s.store.Write(ctx, func(tx *store.Tx) error {
		if asked, err = tx.LockOutboundCredential(name); err != nil {
			return instead(err, store.ErrNotFound, stale)
		} else if !hmac.Equal([]byte(state), []byte(asked.Grant.State)) || asked.Grant.ConsentUntil < store.Now() {
			return stale
		}
		verifier, asked.Grant = asked.Grant.Verifier, store.OAuthGrant{Token: asked.Grant.Token}
		return tx.PutOutboundCredential(asked)
	}); err != nil {
		return result, err
	}

	ctx = context.WithoutCancel(ctx) // The code serves once too.
	token, err := s.credentials.Exchange(ctx, name, &asked.Credential, s.RedirectURL(), code, verifier)
	if err != nil {
		return result, Refuse(Unprocessable, "CONSENT_FAILED", "%v", err)
	}
	err = s.audited(ctx, "credential.connect", name, nil, func(tx *store.Tx) error {
		c, err := tx.LockOutboundCredential(name)
		if errors.Is(err, store.ErrNotFound) || err == nil && !sameGrant(&c.Credential, &asked.Credential) {
			return stale
		} else if err != nil {
			return err
		}
		c.Grant.Token = token
		result = withoutSecrets(c)
		return tx.PutOutboundCredential(c)
	})
	return result, err
}
