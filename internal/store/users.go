package store

import (
	"context"
	"strings"

	"github.com/weirflow/weir/value"
)

// User is a person's account, or a program's.
type User struct {
	ID, Name, Email string
	// Password is a hash, or empty for a user who has only tokens.
	Password  string
	Roles     []string
	Disabled  bool
	CreatedAt Time
	// Identity is nil unless the user signs in through OIDC. [Tx.PutIdentity] stores it.
	Identity *Identity
}

const selectUsers = `SELECT id, name, email, password, roles, disabled, created_at,
	(SELECT body FROM documents WHERE kind = 'identity' AND documents.id = users.id) FROM users `

func scanUser(scan scanner) (*User, error) {
	u := &User{}
	var roles, identity []byte
	if err := scan(&u.ID, &u.Name, &u.Email, &u.Password, &roles, &u.Disabled, &u.CreatedAt, &identity); err != nil {
		return nil, err
	} else if len(identity) > 0 {
		if err := value.Unmarshal(identity, &u.Identity); err != nil {
			return nil, err
		}
	}
	return u, value.Unmarshal(roles, &u.Roles)
}

// Users lists them by name.
func (q Queries) Users(ctx context.Context) ([]*User, error) {
	return all(ctx, q, scanUser, selectUsers+`ORDER BY name_key`)
}

// User returns one.
func (q Queries) User(ctx context.Context, id string) (*User, error) {
	return one(ctx, q, scanUser, selectUsers+`WHERE id = $1`, id)
}

// UserCalled returns the one with this name or email address, in any case.
func (q Queries) UserCalled(ctx context.Context, login string) (*User, error) {
	return one(ctx, q, scanUser, selectUsers+`WHERE name_key = $1 OR email_key = $1`, strings.ToLower(login))
}

// PutUser adds or replaces one, and ends the generation. Another user's name or
// email address gives [ErrConflict].
func (tx *Tx) PutUser(u *User) error {
	var s steps
	s.exec(tx, `DELETE FROM users WHERE id = $1`, u.ID) // An upsert could not tell the conflicts apart.
	s.do(func() error {
		return tx.change(ErrConflict, `INSERT INTO users VALUES ($1, $2, $3, $4, NULLIF($5, ''), $6, $7, $8, $9) ON CONFLICT DO NOTHING`,
			u.ID, u.Name, u.Email, strings.ToLower(u.Name), strings.ToLower(u.Email), u.Password, encodeNames(u.Roles), u.Disabled, u.CreatedAt)
	})
	s.do(tx.Touch)
	return s.err
}

// DeleteUser removes one with their tokens and sessions, and ends the generation.
func (tx *Tx) DeleteUser(id string) error {
	s := steps{tx.change(ErrNotFound, `DELETE FROM users WHERE id = $1`, id)}
	s.exec(tx, `DELETE FROM credentials WHERE user_id = $1`, id)
	s.exec(tx, `DELETE FROM documents WHERE kind = 'identity' AND id = $1`, id)
	s.do(tx.Touch)
	return s.err
}

func encodeNames(names []string) []byte {
	list := make([]any, len(names))
	for i, name := range names {
		list[i] = name
	}
	return value.AppendJSON(nil, list)
}
