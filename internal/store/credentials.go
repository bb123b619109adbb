package store

import (
	"context"
	"time"

	"github.com/weirflow/weir/value"
)

// CredentialKind says how a credential is presented.
type CredentialKind string

// The kinds.
const (
	Token  CredentialKind = "token"
	SignIn CredentialKind = "session"
)

// Credential stands for a user. Only a hash of its secret is stored.
type Credential struct {
	ID     string
	Kind   CredentialKind
	UserID string
	Name   string
	// Scopes, unless empty, are all of the user's permissions that it carries.
	Scopes                       []string
	CreatedAt, ExpiresAt, UsedAt Time
}

const selectCredentials = `SELECT id, kind, user_id, name, scopes, created_at, expires_at, used_at FROM credentials `

func scanCredential(scan scanner) (*Credential, error) {
	c := &Credential{}
	var scopes []byte
	if err := scan(&c.ID, &c.Kind, &c.UserID, &c.Name, &scopes, &c.CreatedAt, &c.ExpiresAt, &c.UsedAt); err != nil {
		return nil, err
	}
	return c, value.Unmarshal(scopes, &c.Scopes)
}

// Credential returns the one with this hash, even if it has expired.
func (q Queries) Credential(ctx context.Context, hash string) (*Credential, error) {
	return one(ctx, q, scanCredential, selectCredentials+`WHERE hash = $1`, hash)
}

// Token returns an API token by its id.
func (q Queries) Token(ctx context.Context, id string) (*Credential, error) {
	return one(ctx, q, scanCredential, selectCredentials+`WHERE id = $1 AND kind = 'token'`, id)
}

// Tokens lists a user's API tokens, or everybody's for "", newest first.
func (q Queries) Tokens(ctx context.Context, userID string) ([]*Credential, error) {
	var c conditions
	c.add("kind = 'token'")
	c.addText("user_id = ?", userID)
	return all(ctx, q, scanCredential, selectCredentials+c.where()+` ORDER BY created_at DESC, id`, c.args...)
}

// AddCredential stores one, and clears away its user's expired sessions.
func (tx *Tx) AddCredential(c *Credential, hash string) error {
	var s steps
	s.exec(tx, `DELETE FROM credentials WHERE user_id = $1 AND kind = 'session' AND expires_at < {now}`, c.UserID)
	s.exec(tx, `INSERT INTO credentials VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 0)`,
		c.ID, hash, string(c.Kind), c.UserID, c.Name, encodeNames(c.Scopes), c.CreatedAt, c.ExpiresAt)
	return s.err
}

// NoteUse records that a credential is in use.
func (tx *Tx) NoteUse(id string) error {
	_, err := tx.exec(`UPDATE credentials SET used_at = {now} WHERE id = $1`, id)
	return err
}

// DeleteCredential removes one, if it is there, and ends the generation.
func (tx *Tx) DeleteCredential(id string) error {
	if _, err := tx.exec(`DELETE FROM credentials WHERE id = $1`, id); err != nil {
		return err
	}
	return tx.Touch()
}

// EndSessions removes all of a user's sessions but one, and ends the generation.
func (tx *Tx) EndSessions(userID, except string) error {
	if _, err := tx.exec(`DELETE FROM credentials WHERE user_id = $1 AND kind = 'session' AND id <> $2`, userID, except); err != nil {
		return err
	}
	return tx.Touch()
}

// FailedSignIns counts an account's recent wrong passwords: all of them, and those from one address.
func (q Queries) FailedSignIns(ctx context.Context, account, address string, within time.Duration) (total, fromAddress int, err error) {
	_, err = one(ctx, q, func(scan scanner) (struct{}, error) { return struct{}{}, scan(&total, &fromAddress) },
		`SELECT count(*), count(*) FILTER (WHERE address = $2) FROM failed_sign_ins WHERE account = $1 AND at > {now} - $3`,
		account, address, within.Microseconds())
	return total, fromAddress, err
}

// AddFailedSignIn counts a wrong password, and forgets those that are too old to matter.
func (tx *Tx) AddFailedSignIn(account, address string, keep time.Duration) error {
	var s steps
	s.exec(tx, `DELETE FROM failed_sign_ins WHERE at < {now} - $1`, keep.Microseconds())
	s.exec(tx, `INSERT INTO failed_sign_ins VALUES ($1, $2, {now})`, account, address)
	return s.err
}

// ForgetFailedSignIns lifts an account's limit.
func (tx *Tx) ForgetFailedSignIns(account string) error {
	_, err := tx.exec(`DELETE FROM failed_sign_ins WHERE account = $1`, account)
	return err
}
