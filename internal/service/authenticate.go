package service

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/weirflow/weir/internal/store"
)

const (
	// tokenPrefix lets a scanner find a token that has leaked.
	tokenPrefix = "weir_"
	// noteUseEvery is how stale a token's time of last use may be.
	noteUseEvery = time.Hour
)

// bearer is a credential with whom it stands for.
type bearer struct {
	*store.Credential
	actor *Actor
	noted atomic.Int64
}

func newSecret() string { return tokenPrefix + strings.ToLower(rand.Text()) }

// hashOf need not be slow, since what it hashes is random.
func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// ActorByToken returns whose a bearer token is.
func (s *Service) ActorByToken(ctx context.Context, token string) (*Actor, error) {
	hash := hashOf(token)
	if s.config.AdminToken != "" && subtle.ConstantTimeCompare([]byte(hash), []byte(hashOf(s.config.AdminToken))) == 1 {
		return System, nil
	}
	actor, err := s.actorBy(ctx, store.Token, hash)
	if err == nil && actor == nil {
		return nil, Refuse(Unauthenticated, "INVALID_TOKEN", "The token is not valid. It may have expired, or been revoked.%s", s.lapseHint())
	}
	return actor, err
}

// ActorBySession returns whose a cookie is, or nil if its session has ended.
func (s *Service) ActorBySession(ctx context.Context, secret string) (*Actor, error) {
	return s.actorBy(ctx, store.SignIn, hashOf(secret))
}

// ActorByPassword is for HTTP Basic, where a token may stand for the password.
func (s *Service) ActorByPassword(ctx context.Context, attempt Attempt) (*Actor, error) {
	if actor, err := s.actorBy(ctx, store.Token, hashOf(attempt.Password)); actor != nil || err != nil {
		return actor, err
	}
	user, err := s.checkPassword(ctx, attempt)
	if err != nil {
		return nil, err
	}
	a, err := s.access(ctx)
	if err != nil {
		return nil, err
	}
	return a.actor(user, nil), nil
}

// actorBy reads a credential once a generation, and returns nil for one that is not valid.
func (s *Service) actorBy(ctx context.Context, kind store.CredentialKind, hash string) (*Actor, error) {
	a, err := s.access(ctx)
	if err != nil {
		return nil, err
	}
	known, ok := a.bearers.Load(hash)
	if !ok {
		b, err := s.readBearer(ctx, a, hash)
		if b == nil {
			return nil, err
		}
		known, _ = a.bearers.LoadOrStore(hash, b)
	}
	b, now := known.(*bearer), store.Now()
	if b.Kind != kind || b.ExpiresAt != 0 && now >= b.ExpiresAt {
		return nil, nil
	}
	if noted := b.noted.Load(); kind == store.Token && int64(now)-noted > noteUseEvery.Microseconds() && b.noted.CompareAndSwap(noted, int64(now)) {
		if err := s.store.Write(ctx, func(tx *store.Tx) error { return tx.NoteUse(b.ID) }); err != nil {
			s.log.Warn("cannot note a token's use", "token_id", b.ID, "error", err) // A full disk must not lock out readers.
		}
	}
	return b.actor, nil
}

func (s *Service) readBearer(ctx context.Context, a *access, hash string) (*bearer, error) {
	credential, err := s.store.Credential(ctx, hash)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	user := a.user(credential.UserID)
	if user == nil || user.Disabled {
		return nil, nil
	}
	credential.ExpiresAt = expiryOf(credential, user)
	b := &bearer{Credential: credential, actor: a.actor(user, converted[Permission](credential.Scopes))}
	if b.noted.Store(int64(credential.UsedAt)); credential.Kind == store.SignIn {
		b.actor.session = credential.ID
	}
	return b, nil
}
