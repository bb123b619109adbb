package service

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const (
	shortestPassword = 10
	longestPassword  = 1024

	// mostHashing bounds the memory that passwords take, and how far guesses made
	// at once can pass the limit.
	mostHashing = 2

	// An account takes so many wrong passwords in a window. The limit for one
	// address is lower, so that a stranger does not lock the owner out as easily.
	failureWindow           = 15 * time.Minute
	mostFailuresFromAddress = 10
	mostFailures            = 100
)

// argon is how a password is hashed. Each hash carries its own, so they can be raised.
type argon struct {
	memoryKiB, passes uint32
	salt              string
}

const argonForm = "$argon2id$v=19$m=%d,t=%d,p=1$%s"

func newArgon() argon { return argon{19 << 10, 2, rand.Text()[:24]} }

// hash gives the PHC string, which other programs read too.
func (a argon) hash(password string) string {
	salt, _ := base64.RawStdEncoding.DecodeString(a.salt)
	key := argon2.IDKey(norm.NFKC.Bytes([]byte(password)), salt, a.passes, a.memoryKiB, 1, 32)
	return fmt.Sprintf(argonForm, a.memoryKiB, a.passes, a.salt) + "$" + base64.RawStdEncoding.EncodeToString(key)
}

// matches takes as long where there is no hash, so that time does not tell who has an account.
func matches(hash, password string) bool {
	a := newArgon()
	if _, err := fmt.Sscanf(hash, argonForm, &a.memoryKiB, &a.passes, &a.salt); err == nil {
		a.salt, _, _ = strings.Cut(a.salt, "$")
	}
	return subtle.ConstantTimeCompare([]byte(a.hash(password)), []byte(hash)) == 1
}

func checkNewPassword(password string) error {
	if length := utf8.RuneCountInString(password); length < shortestPassword || length > longestPassword {
		return Refuse(Invalid, "INVALID_PASSWORD", "A password has from %d to %d characters.", shortestPassword, longestPassword)
	}
	return nil
}

func (s *Service) hashPassword(ctx context.Context, password string) (string, error) {
	if err := checkNewPassword(password); err != nil {
		return "", err
	} else if err := s.hashing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer s.hashing.Release(1)
	return newArgon().hash(password), nil
}

// Attempt is a try at a password.
type Attempt struct {
	// Login is a name or an email address.
	Login, Password string
	// Address is where it comes from.
	Address string
}

func wrongPassword() *Refusal {
	return Refuse(Unauthenticated, "WRONG_PASSWORD", "The name or the password is wrong.")
}

// checkPassword treats a name that nobody has exactly as one that somebody has.
func (s *Service) checkPassword(ctx context.Context, attempt Attempt) (*User, error) {
	if err := s.hashing.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.hashing.Release(1)
	login := strings.ToLower(tidy(attempt.Login))
	user, err := s.store.UserCalled(ctx, login)
	unknown := errors.Is(err, store.ErrNotFound)
	if unknown {
		user = &User{ID: s.store.Sign("login", login)} // What was typed may be a password.
	} else if err != nil {
		return nil, err
	}
	total, fromAddress, err := s.store.FailedSignIns(ctx, user.ID, attempt.Address, failureWindow)
	switch {
	case err != nil:
		return nil, err
	case total >= mostFailures || fromAddress >= mostFailuresFromAddress:
		return nil, Refuse(TooMany, "TOO_MANY_ATTEMPTS", "There have been too many wrong passwords. Try again in %.0f minutes.", failureWindow.Minutes())
	case matches(user.Password, attempt.Password) && !user.Disabled:
		return user, nil
	}
	// A caller who hangs up has still guessed.
	if err := s.store.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		if err := tx.AddFailedSignIn(user.ID, attempt.Address, failureWindow); err != nil || unknown {
			return err
		}
		return tx.Audit(store.AuditEntry{ActorID: user.ID, Actor: user.Name, Action: "session.refuse", Target: user.ID, Detail: value.ObjectOf("address", attempt.Address)})
	}); err != nil {
		return nil, err
	}
	return nil, wrongPassword()
}
