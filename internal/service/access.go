package service

import (
	"context"
	"slices"
	"sync"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// access is who there is, and what each may do.
type access struct {
	users []*User
	roles roles
	// bearers holds a *bearer for each credential that has been presented, by its hash.
	bearers sync.Map
}

func readAccess(ctx context.Context, q store.Queries) (a *access, err error) {
	a = &access{}
	if a.users, err = q.Users(ctx); err == nil {
		a.roles, err = readRoles(ctx, q)
	}
	return a, err
}

func (s *Service) access(ctx context.Context) (*access, error) {
	return s.accesses.get(ctx, s.store, func(ctx context.Context) (*access, error) { return readAccess(ctx, s.store.Queries) })
}

func (a *access) user(id string) *User {
	if i := slices.IndexFunc(a.users, func(u *User) bool { return u.ID == id }); i >= 0 {
		return a.users[i]
	}
	return nil
}

// actor returns a user within scopes, or whole if there are none (DUR-20).
func (a *access) actor(u *User, scopes []Permission) *Actor {
	actor := &Actor{ID: u.ID, Name: u.Name, Email: u.Email, Roles: u.Roles, OIDC: u.Identity != nil, Permissions: a.roles.permissions(u.Roles)}
	if len(scopes) > 0 && !slices.Contains(scopes, Administer) {
		actor.Permissions = slices.DeleteFunc(slices.Clone(scopes), func(p Permission) bool { return !actor.May(p) })
	}
	return actor
}

// hasAdmin reports whether anybody could sign in and put everything right.
func (a *access) hasAdmin() bool {
	return slices.ContainsFunc(a.users, func(u *User) bool { return !u.Disabled && u.Password != "" && a.actor(u, nil).May(Administer) })
}

// changeAccess makes one change at a time, so that two admins cannot remove each other at once (DUR-2).
func (s *Service) changeAccess(ctx context.Context, action, target string, detail *value.Object, change func(*store.Tx, *access) error) error {
	return s.audited(ctx, action, target, detail, func(tx *store.Tx) error {
		if err := tx.Lock("access"); err != nil {
			return err
		}
		before, err := readAccess(tx, tx.Queries)
		if err != nil {
			return err
		} else if err := change(tx, before); err != nil {
			return err
		}
		after, err := readAccess(tx, tx.Queries)
		if err == nil && before.hasAdmin() && !after.hasAdmin() {
			return Refuse(Conflict, "LAST_ADMIN", "That would leave no admin who can sign in.")
		}
		return err
	})
}

// AuditLog lists who did what, newest first.
func (s *Service) AuditLog(ctx context.Context, filter store.AuditFilter) ([]store.AuditEntry, error) {
	if _, err := Allow(ctx, ViewAuditLog); err != nil {
		return nil, err
	}
	return s.store.AuditLog(ctx, filter)
}
