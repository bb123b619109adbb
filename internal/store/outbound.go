package store

import (
	"context"
	"errors"
	"time"

	"github.com/weirflow/weir/internal/clients/credential"
	"github.com/weirflow/weir/value"
)

// OutboundCredential is how requests sign in to another system. It is sealed
// at rest, and holds secrets that are never for showing.
type OutboundCredential struct {
	credential.Credential
	Name, Description string
	Grant             OAuthGrant
	ChangedAt         Time
}

// OAuthGrant is a provider's token, and the consent that is being asked for, if any.
type OAuthGrant struct {
	Token        credential.Token `json:"token"`
	State        string           `json:"state,omitzero"`
	Verifier     string           `json:"verifier,omitzero"`
	ConsentUntil Time             `json:"consent_until,omitzero"`
}

const selectOutbound = `SELECT name, description, settings, oauth_grant, changed_at FROM outbound_credentials `

func (s *Store) scanOutbound(scan scanner) (*OutboundCredential, error) {
	c := &OutboundCredential{}
	var settings, grant []byte
	if err := scan(&c.Name, &c.Description, &settings, &grant, &c.ChangedAt); err != nil {
		return nil, err
	}
	open := func(place string, sealed []byte, target any) error {
		data, err := s.Unseal(place+c.Name, sealed)
		if err != nil {
			return err
		}
		return value.Unmarshal(data, target)
	}
	return c, errors.Join(open("credential ", settings, &c.Credential), open("grant ", grant, &c.Grant))
}

// OutboundCredentials lists them by name.
func (q Queries) OutboundCredentials(ctx context.Context) ([]*OutboundCredential, error) {
	return all(ctx, q, q.store.scanOutbound, selectOutbound+`ORDER BY name`)
}

// OutboundCredential returns one.
func (q Queries) OutboundCredential(ctx context.Context, name string) (*OutboundCredential, error) {
	return one(ctx, q, q.store.scanOutbound, selectOutbound+`WHERE name = $1`, name)
}

// LockOutboundCredential returns one, and makes others who lock that name wait.
func (tx *Tx) LockOutboundCredential(name string) (*OutboundCredential, error) {
	if err := tx.Lock("credential " + name); err != nil {
		return nil, err
	}
	return one(tx, tx.Queries, tx.store.scanOutbound, selectOutbound+`WHERE name = $1 {for update}`, name)
}

// PutOutboundCredential adds or replaces one.
func (tx *Tx) PutOutboundCredential(c *OutboundCredential) error {
	settings, err := value.Marshal(c.Credential)
	if err != nil {
		return err
	}
	grant, err := value.Marshal(c.Grant)
	if err != nil {
		return err
	}
	_, err = tx.exec(`INSERT INTO outbound_credentials VALUES ($1, $2, $3, $4, $5, 0) ON CONFLICT (name) DO UPDATE SET
		description = excluded.description, settings = excluded.settings, oauth_grant = excluded.oauth_grant, changed_at = excluded.changed_at`,
		c.Name, c.Description, tx.store.Seal("credential "+c.Name, settings), tx.store.Seal("grant "+c.Name, grant), c.ChangedAt)
	return err
}

// DeleteOutboundCredential removes one.
func (tx *Tx) DeleteOutboundCredential(name string) error {
	return tx.change(ErrNotFound, `DELETE FROM outbound_credentials WHERE name = $1`, name)
}

// ErrRenewing means that another caller holds the turn to renew a token.
var ErrRenewing = errors.New("the token is being renewed")

// BeginRenewal takes that turn, which lapses by the database's clock if its holder dies.
func (tx *Tx) BeginRenewal(name string, lease time.Duration) error {
	return tx.change(ErrRenewing, `UPDATE outbound_credentials SET renewing_until = {now} + $2 WHERE name = $1 AND renewing_until <= {now}`, name, lease.Microseconds())
}

// EndRenewal gives it back.
func (tx *Tx) EndRenewal(name string) error {
	_, err := tx.exec(`UPDATE outbound_credentials SET renewing_until = 0 WHERE name = $1`, name)
	return err
}
