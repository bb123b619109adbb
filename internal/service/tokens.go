package service

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// Token is an API token, without its secret.
type Token = store.Credential

// NewToken asks for an API token.
type NewToken struct {
	// UserID is empty for the caller.
	UserID, Name string
	// Scopes is empty for whatever the user holds at the time of each call.
	Scopes    []Permission
	ExpiresAt time.Time
}

// mayManageTokens keeps a token from making one that outlives it or has wider scopes.
func mayManageTokens(actor *Actor, userID string) error {
	switch {
	case actor.May(AdministerUsers):
		return nil
	case userID != actor.ID:
		return forbidden(AdministerUsers)
	case actor.session == "":
		return sessionRequired("manage tokens")
	}
	return nil
}

// Tokens lists a user's, newest first. An empty id is the caller, unless all is set.
func (s *Service) Tokens(ctx context.Context, userID string, all bool) ([]*Token, error) {
	actor, err := Allow(ctx)
	if err != nil {
		return nil, err
	} else if !all {
		userID = cmp.Or(userID, actor.ID)
	}
	if err := mayManageTokens(actor, userID); err != nil {
		return nil, err
	}
	return s.store.Tokens(ctx, userID)
}

// CreateToken returns a token with its secret, which is never shown again.
func (s *Service) CreateToken(ctx context.Context, request NewToken) (token *Token, secret string, err error) {
	actor, err := Allow(ctx)
	if err != nil {
		return nil, "", err
	}
	token = &Token{ID: newID("tok"), Kind: store.Token, UserID: cmp.Or(request.UserID, actor.ID), Name: strings.TrimSpace(request.Name), CreatedAt: store.Now()}
	if err := mayManageTokens(actor, token.UserID); err != nil {
		return nil, "", err
	}
	scopes, err := s.checkKnown(request.Scopes)
	switch {
	case err != nil:
		return nil, "", err
	case token.UserID == System.ID:
		return nil, "", Refuse(Invalid, "USER_REQUIRED", "The admin token is nobody's. Say which user the new token is for.")
	case token.Name == "":
		return nil, "", Refuse(Invalid, "NAME_REQUIRED", "A token needs a name.")
	case request.ExpiresAt.IsZero():
	case request.ExpiresAt.Before(time.Now()):
		return nil, "", Refuse(Invalid, "INVALID_EXPIRY", "A token's expiry must be in the future.")
	default:
		token.ExpiresAt = engine.InstantOf(request.ExpiresAt)
	}
	token.Scopes, secret = converted[string](scopes), newSecret()
	detail := value.ObjectOf("user_id", token.UserID, "name", token.Name, "scopes", scopes)
	return token, secret, s.changeAccess(ctx, "token.create", token.ID, detail, func(tx *store.Tx, a *access) error {
		user, err := a.manageable(actor, token.UserID)
		if err != nil {
			return err
		}
		for _, p := range scopes {
			if !a.actor(user, nil).May(p) {
				return Refuse(Forbidden, "PERMISSION_NOT_HELD", "The user %q does not hold the permission %q, so their token cannot.", user.Name, p)
			}
		}
		return tx.AddCredential(token, hashOf(secret))
	})
}

// RevokeToken ends one at once, on every server.
func (s *Service) RevokeToken(ctx context.Context, id string) error {
	actor, err := Allow(ctx)
	if err != nil {
		return err
	}
	detail := &value.Object{}
	return s.changeAccess(ctx, "token.revoke", id, detail, func(tx *store.Tx, a *access) error {
		token, err := tx.Token(tx, id)
		if err != nil {
			return instead(err, store.ErrNotFound, Refuse(NotFound, "TOKEN_NOT_FOUND", "There is no such token."))
		} else if err := mayManageTokens(actor, token.UserID); err != nil {
			return err
		} else if _, err := a.manageable(actor, token.UserID); err != nil {
			return err
		}
		detail.Set("user_id", token.UserID)
		detail.Set("name", token.Name)
		return tx.DeleteCredential(id)
	})
}
