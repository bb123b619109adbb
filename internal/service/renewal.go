package service

import (
	"context"
	"errors"
	"time"

	"github.com/weirflow/weir/internal/clients/credential"
	"github.com/weirflow/weir/internal/store"
)

const (
	// keepingTime is how long the database is tried with a new token. With the
	// provider's time, it makes the lease on a renewal.
	keepingTime = 15 * time.Second
	renewalPoll = 50 * time.Millisecond
)

// storedCredentials gives the engine what is stored, or else what the process was started with.
type storedCredentials struct {
	service *Service
	given   credential.Source
}

func (c storedCredentials) Find(ctx context.Context, name string) (*credential.Credential, credential.Token, error) {
	found, err := c.service.store.OutboundCredential(ctx, name)
	switch {
	case errors.Is(err, store.ErrNotFound), errors.Is(err, store.ErrBadText):
		return c.given.Find(ctx, name)
	case ctx.Err() != nil:
		return nil, credential.Token{}, ctx.Err()
	case err != nil:
		return nil, credential.Token{}, c.service.unreachable("a credential", err)
	}
	return &found.Credential, found.Grant.Token, nil
}

// Renew holds a lease and no transaction while the provider answers, since on SQLite that would stop all writes.
func (c storedCredentials) Renew(ctx context.Context, name string, fetch func(*credential.Credential, credential.Token) (credential.Token, error)) (credential.Token, error) {
	var before *store.OutboundCredential
	err := c.persist(ctx, 2*(credential.TokenTimeout+keepingTime), store.ErrRenewing, func(tx *store.Tx) (err error) {
		if before, err = tx.LockOutboundCredential(name); err != nil {
			return err
		}
		return tx.BeginRenewal(name, credential.TokenTimeout+keepingTime)
	})
	if errors.Is(err, store.ErrNotFound) {
		return c.given.Renew(ctx, name, fetch)
	} else if err != nil {
		return credential.Token{}, c.service.unreachable("a credential", err)
	}

	token, failure := fetch(&before.Credential, before.Grant.Token)
	if err := c.persist(ctx, keepingTime, store.ErrUnavailable, func(tx *store.Tx) error {
		now, err := tx.LockOutboundCredential(name)
		if err != nil {
			return err
		} else if now.Grant.Token == before.Grant.Token && sameGrant(&now.Credential, &before.Credential) { // Else a person has connected it anew.
			now.Grant.Token = token
			if err := tx.PutOutboundCredential(now); err != nil {
				return err
			}
		}
		return tx.EndRenewal(name)
	}); err != nil {
		return credential.Token{}, c.service.unreachable("a credential", err)
	}
	return token, failure
}

// persist repeats a write for as long as it meets this obstacle.
func (c storedCredentials) persist(ctx context.Context, patience time.Duration, obstacle error, change func(*store.Tx) error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(renewalPoll) {
		if err := c.service.store.Write(ctx, change); !errors.Is(err, obstacle) || time.Now().After(deadline) {
			return err
		}
	}
}
