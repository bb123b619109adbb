package service

import (
	"context"
	"crypto/hmac"
	"time"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const sessionLength = 14 * 24 * time.Hour

// SignedIn is a session that has just begun.
type SignedIn struct {
	Actor *Actor
	// Secret goes in the cookie.
	Secret    string
	ExpiresAt time.Time
}

// SignIn starts a session. It needs no identity.
func (s *Service) SignIn(ctx context.Context, attempt Attempt) (*SignedIn, error) {
	user, err := s.checkPassword(ctx, attempt)
	if err != nil {
		return nil, err
	}
	return s.startSession(ctx, user, attempt.Address)
}

func newSession(user *User, length time.Duration) (*store.Credential, *SignedIn) {
	now := store.Now()
	session := &store.Credential{ID: newID("ses"), Kind: store.SignIn, UserID: user.ID, CreatedAt: now, ExpiresAt: now + store.Time(length.Microseconds())}
	return session, &SignedIn{Secret: newSecret(), ExpiresAt: session.ExpiresAt.Time()}
}

func (s *Service) startSession(ctx context.Context, user *User, address string) (*SignedIn, error) {
	session, in := newSession(user, sessionLength)
	return in, s.changeAccess(As(ctx, &Actor{ID: user.ID, Name: user.Name}), "session.start", user.ID, value.ObjectOf("address", address), func(tx *store.Tx, a *access) error {
		current, err := a.unchanged(user)
		if err != nil {
			return err
		}
		in.Actor = a.actor(current, nil)
		return tx.AddCredential(session, hashOf(in.Secret))
	})
}

// unchanged returns a user whose password is still the one that was checked.
func (a *access) unchanged(checked *User) (*User, error) {
	if current := a.user(checked.ID); current != nil && !current.Disabled && current.Password == checked.Password {
		return current, nil
	}
	return nil, wrongPassword()
}

// SignOut ends the caller's session, if it has one.
func (s *Service) SignOut(ctx context.Context) error {
	actor := ActorOf(ctx)
	if actor == nil || actor.session == "" {
		return nil
	}
	return s.audited(ctx, "session.end", actor.ID, nil, func(tx *store.Tx) error { return tx.DeleteCredential(actor.session) })
}

func sessionRequired(what string) *Refusal {
	return Refuse(Forbidden, "SESSION_REQUIRED", "A token cannot %s. Sign in to do that.", what)
}

// ChangePassword sets the caller's own, and ends their other sessions.
func (s *Service) ChangePassword(ctx context.Context, current, next, address string) error {
	actor, err := Allow(ctx)
	if err != nil {
		return err
	} else if actor.session == "" {
		return sessionRequired("change its user's password")
	}
	hash, err := s.hashPassword(ctx, next)
	if err != nil {
		return err
	}
	checked, err := s.checkPassword(ctx, Attempt{actor.Name, current, address})
	if err != nil && RefusalOf(err).Reason == Unauthenticated { // The session is still good.
		return Refuse(Forbidden, "WRONG_PASSWORD", "The current password is wrong.")
	} else if err != nil {
		return err
	}
	return s.changeAccess(ctx, "user.password", actor.ID, nil, func(tx *store.Tx, a *access) error {
		user, err := a.unchanged(checked)
		if err != nil {
			return err
		} else if err := tx.PutUser(new(UserChange{Password: &hash}.applied(*user))); err != nil {
			return err
		}
		return tx.EndSessions(user.ID, actor.session)
	})
}

// SetupNeeded reports whether there is no admin yet. It needs no identity.
func (s *Service) SetupNeeded(ctx context.Context) (bool, error) {
	a, err := s.access(ctx)
	return err == nil && !a.hasAdmin(), err
}

// setupToken is the same for every server on the database. It works once, since
// the last admin cannot be removed.
func (s *Service) setupToken() string { return s.store.Sign("setup", "") }

// SetupLink is for whoever runs the server. It is empty once there is an admin.
func (s *Service) SetupLink(ctx context.Context) (string, error) {
	if _, err := Allow(ctx, Administer); err != nil {
		return "", err
	} else if needed, err := s.SetupNeeded(ctx); !needed {
		return "", err
	}
	return s.config.PublicURL + "/setup#" + s.setupToken(), nil // A browser sends no fragment to logs or proxies.
}

// Setup creates the first admin for whoever has the set-up link, and signs them in.
func (s *Service) Setup(ctx context.Context, token, email string, attempt Attempt) (*SignedIn, error) {
	if !hmac.Equal([]byte(token), []byte(s.setupToken())) {
		return nil, Refuse(Forbidden, "INVALID_SETUP_TOKEN", "That is not the set-up link that the server printed.")
	}
	hash, err := s.hashPassword(ctx, attempt.Password)
	if err != nil {
		return nil, err
	}
	user := &User{ID: newID("usr"), Password: hash, CreatedAt: store.Now()}
	user, err = s.saveUser(As(ctx, System), "user.setup", user.ID, UserChange{Name: &attempt.Login, Email: &email, Roles: &[]string{roleAdmin}}, func(a *access) (*User, error) {
		if a.hasAdmin() {
			return nil, Refuse(Conflict, "ALREADY_SET_UP", "The server has an admin already. Sign in.")
		}
		return user, nil
	})
	if err != nil {
		return nil, err
	}
	return s.startSession(ctx, user, attempt.Address)
}
