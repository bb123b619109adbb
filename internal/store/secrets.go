package store

import (
	"context"
	"errors"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/value"
)

// Secret is a stored secret. Its value stays encrypted until [Store.Reveal].
type Secret struct {
	Name, Description string
	// Workflows and Hosts, unless empty, are all that may use it and receive it.
	Workflows, Hosts []string
	ChangedAt        Time

	sealed []byte
}

// Conceal gives a secret its value.
func (s *Store) Conceal(secret *Secret, text string) {
	secret.sealed = s.Seal("secret "+secret.Name, []byte(text))
}

// Reveal returns a secret's value. It is for the engine, and never for showing.
func (s *Store) Reveal(secret *Secret) (string, error) {
	data, err := s.Unseal("secret "+secret.Name, secret.sealed)
	return string(data), err
}

const selectSecrets = `SELECT name, description, workflows, hosts, sealed, changed_at FROM secrets `

func scanSecret(scan scanner) (*Secret, error) {
	s := &Secret{}
	var workflows, hosts []byte
	if err := scan(&s.Name, &s.Description, &workflows, &hosts, &s.sealed, &s.ChangedAt); err != nil {
		return nil, err
	}
	return s, errors.Join(value.Unmarshal(workflows, &s.Workflows), value.Unmarshal(hosts, &s.Hosts))
}

// Secrets lists them by name.
func (q Queries) Secrets(ctx context.Context) ([]*Secret, error) {
	return all(ctx, q, scanSecret, selectSecrets+`ORDER BY name`)
}

// Secret returns one.
func (q Queries) Secret(ctx context.Context, name string) (*Secret, error) {
	return one(ctx, q, scanSecret, selectSecrets+`WHERE name = $1`, name)
}

// PutSecret adds or replaces one, and ends the generation.
func (tx *Tx) PutSecret(s *Secret) error {
	if _, err := tx.exec(`INSERT INTO secrets VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (name) DO UPDATE SET description = excluded.description,
		workflows = excluded.workflows, hosts = excluded.hosts, sealed = excluded.sealed, changed_at = excluded.changed_at`,
		s.Name, s.Description, encodeNames(s.Workflows), encodeNames(s.Hosts), s.sealed, s.ChangedAt); err != nil {
		return err
	}
	return tx.Touch()
}

// DeleteSecret removes one, and ends the generation.
func (tx *Tx) DeleteSecret(name string) error {
	if err := tx.change(ErrNotFound, `DELETE FROM secrets WHERE name = $1`, name); err != nil {
		return err
	}
	return tx.Touch()
}

// RunMask hides the secrets that a run has used so far.
func (q Queries) RunMask(ctx context.Context, runID string) (*engine.Mask, error) {
	events, _, err := q.read(ctx, `SELECT first, shown, sealed FROM journal WHERE run_id = $1 AND sealed IS NOT NULL`, runID)
	var secrets []engine.Secret
	for i := range events {
		secrets = append(secrets, events[i].Secrets...)
	}
	return engine.NewMask(secrets), err
}
