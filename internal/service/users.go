package service

import (
	"context"
	"crypto/rand"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// User is a person's account, or a program's.
type User = store.User

// UserChange leaves alone what is nil.
type UserChange struct {
	Name, Email *string
	// Password is empty for a user who has only tokens.
	Password *string
	Roles    *[]string
	Disabled *bool
}

// A name has no colon or @, so a question's approver is a name, a role or an address, and never two of them.
var userName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._'’-]*$`) // A bound here would cost megabytes.

const longestEmail = 254

func newID(prefix string) string { return prefix + "_" + strings.ToLower(rand.Text()[:16]) }

func noUser() *Refusal { return Refuse(NotFound, "USER_NOT_FOUND", "There is no such user.") }

// tidy makes a name the same however it was typed.
func tidy(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

// Users lists them by name.
func (s *Service) Users(ctx context.Context) ([]*User, error) {
	if _, err := Allow(ctx, AdministerUsers); err != nil {
		return nil, err
	}
	return s.store.Users(ctx)
}

// UserNames is for showing who started a run or answered a question. It fills in only ids and names.
func (s *Service) UserNames(ctx context.Context) ([]User, error) {
	if _, err := Allow(ctx, AdministerUsers, EditWorkflows, ViewAnyRun); err != nil {
		return nil, err
	}
	users, err := s.store.Users(ctx)
	names := []User{{ID: System.ID, Name: System.Name}, {ID: linkHolder.ID, Name: linkHolder.Name}}
	for _, u := range users {
		names = append(names, User{ID: u.ID, Name: u.Name})
	}
	return names, err
}

// CreateUser adds one, who needs a name.
func (s *Service) CreateUser(ctx context.Context, change UserChange) (*User, error) {
	user := &User{ID: newID("usr"), CreatedAt: store.Now()}
	return s.saveUser(ctx, "user.create", user.ID, change, func(*access) (*User, error) { return user, nil })
}

// ChangeUser changes one. A new password, or being disabled, signs them out elsewhere.
func (s *Service) ChangeUser(ctx context.Context, id string, change UserChange) (*User, error) {
	return s.saveUser(ctx, "user.change", id, change, func(a *access) (*User, error) { return a.manageable(ActorOf(ctx), id) })
}

// DeleteUser removes one, with their tokens and sessions. Their runs stay.
func (s *Service) DeleteUser(ctx context.Context, id string) error {
	actor, err := Allow(ctx, AdministerUsers)
	if err != nil {
		return err
	}
	detail := &value.Object{}
	return s.changeAccess(ctx, "user.delete", id, detail, func(tx *store.Tx, a *access) error {
		user, err := a.manageable(actor, id)
		if err != nil {
			return err
		}
		detail.Set("name", user.Name)
		return tx.DeleteUser(id)
	})
}

// manageable returns a user who holds nothing that the actor lacks. Whoever sets
// a password or makes a token can act as that user.
func (a *access) manageable(actor *Actor, id string) (*User, error) {
	user := a.user(id)
	if user == nil {
		return nil, noUser()
	}
	return user, actor.mustHold(a.roles.permissions(user.Roles))
}

func (s *Service) saveUser(ctx context.Context, action, id string, change UserChange, find func(*access) (*User, error)) (*User, error) {
	actor, err := Allow(ctx, AdministerUsers)
	if err != nil {
		return nil, err
	}
	if change.Password != nil && *change.Password != "" {
		hash, err := s.hashPassword(ctx, *change.Password)
		if err != nil {
			return nil, err
		}
		change.Password = &hash
	}
	var user User
	return &user, s.changeAccess(ctx, action, id, change.detail(), func(tx *store.Tx, a *access) error {
		found, err := find(a)
		if err != nil {
			return err
		}
		user = change.applied(*found)
		if err := checkProvided(found, &user); err != nil {
			return err
		} else if err := a.checkUser(actor, &user); err != nil {
			return err
		} else if err := tx.PutUser(&user); err != nil {
			return instead(err, store.ErrConflict, Refuse(Conflict, "USER_EXISTS", "Another user has that name or that email address."))
		} else if change.Password == nil && !user.Disabled {
			return nil
		} else if err := tx.ForgetFailedSignIns(id); err != nil {
			return err
		}
		return tx.EndSessions(id, actor.session)
	})
}

func (c UserChange) applied(u User) User {
	if c.Name != nil {
		u.Name = tidy(*c.Name)
	}
	if c.Email != nil {
		u.Email = tidy(*c.Email)
	}
	if c.Password != nil {
		u.Password = *c.Password
	}
	if c.Roles != nil {
		u.Roles = distinct(*c.Roles)
	}
	if c.Disabled != nil {
		u.Disabled = *c.Disabled
	}
	return u
}

func (c UserChange) detail() *value.Object {
	given := value.ObjectOf("name", c.Name, "email", c.Email, "roles", c.Roles, "disabled", c.Disabled)
	for _, key := range slices.Clone(given.Keys()) {
		if given.Get(key) == nil {
			given.Delete(key)
		}
	}
	if c.Password != nil {
		given.Set("has_password", *c.Password != "")
	}
	return given
}

func isReserved(name string) bool {
	return strings.EqualFold(name, System.Name) || strings.EqualFold(name, linkHolder.Name)
}

func isEmail(text string) bool {
	address, err := mail.ParseAddress(text)
	return err == nil && address.Address == text && len(text) <= longestEmail
}

func (a *access) checkUser(actor *Actor, u *User) error {
	if !userName.MatchString(u.Name) || utf8.RuneCountInString(u.Name) > 64 {
		return Refuse(Invalid, "INVALID_NAME", "A user's name has up to 64 letters, digits, spaces, dots, dashes, underscores and apostrophes, and starts with a letter or a digit.")
	} else if isReserved(u.Name) {
		return Refuse(Invalid, "INVALID_NAME", "The name %q is reserved.", u.Name)
	}
	if u.Email != "" && !isEmail(u.Email) {
		return Refuse(Invalid, "INVALID_EMAIL", "An email address is of the form name@example.com.")
	}
	for _, id := range u.Roles {
		if a.roles.find(id) == nil {
			return Refuse(Invalid, "UNKNOWN_ROLE", "There is no role %q.", id)
		}
	}
	return actor.mustHold(a.roles.permissions(u.Roles))
}
