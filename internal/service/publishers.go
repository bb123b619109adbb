package service

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

const kindPublisher store.Kind = "publisher"

// PublishersNeed lets a caller see whose bundles are trusted, and this site's own key.
var PublishersNeed = Need{AdministerPublishers, ViewWorkflows}

// Publisher is a site whose bundles are trusted.
type Publisher struct {
	Name, PublicKey string
	ChangedAt       store.Time
}

// signingKey comes from the data key, which is sealed, so it is never stored or written anywhere.
func (s *Service) signingKey() ed25519.PrivateKey {
	seed := sha256.Sum256([]byte(s.store.Sign("bundle key", "")))
	return ed25519.NewKeyFromSeed(seed[:])
}

func (s *Service) publicKey() string {
	return base64.StdEncoding.EncodeToString(s.signingKey().Public().(ed25519.PublicKey))
}

// Publishers returns this site's public key, and the others by name.
func (s *Service) Publishers(ctx context.Context) (own string, trusted []Publisher, err error) {
	if _, err := Allow(ctx, PublishersNeed...); err != nil {
		return "", nil, err
	}
	trusted, err = s.publishers(ctx)
	return s.publicKey(), trusted, err
}

func (s *Service) publishers(ctx context.Context) (trusted []Publisher, err error) {
	documents, err := s.store.Documents(ctx, kindPublisher)
	for _, d := range documents {
		trusted = append(trusted, Publisher{d.ID, d.Body.Text("public_key"), d.ChangedAt})
	}
	return trusted, err
}

// TrustPublisher adds one, or gives it a new key.
func (s *Service) TrustPublisher(ctx context.Context, name, publicKey string) (Publisher, error) {
	if _, err := Allow(ctx, AdministerPublishers); err != nil {
		return Publisher{}, err
	} else if err := checkSetting(name, nil); err != nil {
		return Publisher{}, err
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(publicKey))
	if err != nil || len(key) != ed25519.PublicKeySize {
		return Publisher{}, Refuse(Invalid, "INVALID_KEY", "A public key is 44 characters of base64, as `weir publishers key` prints it on the other site.")
	}
	publisher := Publisher{name, base64.StdEncoding.EncodeToString(key), store.Now()}
	body := value.ObjectOf("public_key", publisher.PublicKey)
	return publisher, s.audited(ctx, "publisher.trust", name, body, func(tx *store.Tx) error { return tx.PutDocument(kindPublisher, name, body) })
}

// DeletePublisher ends the trust in one. What was imported stays.
func (s *Service) DeletePublisher(ctx context.Context, name string) error {
	if _, err := Allow(ctx, AdministerPublishers); err != nil {
		return err
	}
	return s.audited(ctx, "publisher.delete", name, nil, func(tx *store.Tx) error {
		return instead(tx.DeleteDocument(kindPublisher, name), store.ErrNotFound, Refuse(NotFound, "PUBLISHER_NOT_FOUND", "There is no publisher %q.", name))
	})
}
