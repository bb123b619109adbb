package service

import (
	"context"
	"errors"
	"strings"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// These are for whoever has the machine and its database, and so ask for no permission.

// RotateKey is [store.RotateKey], on the record.
func RotateKey(ctx context.Context, database store.Config, next string) (oldFile string, err error) {
	return store.RotateKey(ctx, database, next, store.AuditEntry{ActorID: System.ID, Actor: System.Name, Action: "key.rotate"})
}

// ResetPassword sets a user's, and ends their sessions. It enables a disabled admin if no other can sign in.
func ResetPassword(ctx context.Context, database store.Config, login, password string) (enabled bool, err error) {
	if err := checkNewPassword(password); err != nil {
		return false, err
	}
	hash := newArgon().hash(password)
	err = store.ChangeBeside(ctx, database, func(tx *store.Tx) error {
		if err := tx.Lock("access"); err != nil {
			return err
		}
		a, err := readAccess(tx, tx.Queries)
		if err != nil {
			return err
		}
		user, err := tx.UserCalled(tx, tidy(login))
		switch {
		case errors.Is(err, store.ErrNotFound):
			return Refuse(NotFound, "USER_NOT_FOUND", "There is no user %q. The admins are: %s.", login, a.adminNames())
		case err != nil:
			return err
		case user.Disabled && (a.hasAdmin() || !a.administers(user)):
			return Refuse(Conflict, "USER_DISABLED", "%s is disabled, which an admin can undo. The admins are: %s.", user.Name, a.adminNames())
		}
		enabled, user.Disabled, user.Password = user.Disabled, false, hash
		if err := tx.PutUser(user); err != nil {
			return err
		} else if err := tx.ForgetFailedSignIns(user.ID); err != nil {
			return err
		} else if err := tx.EndSessions(user.ID, ""); err != nil {
			return err
		}
		return tx.Audit(store.AuditEntry{
			ActorID: System.ID, Actor: System.Name, Action: "user.reset_password", Target: user.ID, Detail: value.ObjectOf("name", user.Name, "enabled", enabled),
		})
	})
	return enabled, err
}

func (a *access) administers(u *User) bool {
	return (&Actor{Permissions: a.roles.permissions(u.Roles)}).May(Administer)
}

func (a *access) adminNames() string {
	var names []string
	for _, u := range a.users {
		if a.administers(u) {
			names = append(names, u.Name)
		}
	}
	if names == nil {
		return "none yet, so `weir serve` prints a link that makes one"
	}
	return strings.Join(names, ", ")
}
