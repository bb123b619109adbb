package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
)

const shortestKey = 32

// keys come from a random data key, which the database holds encrypted under
// the operator's. Changing the operator's key therefore rewrites one row.
type keys struct {
	sealing cipher.AEAD
	signing []byte
}

func deriveKeys(secret []byte) keys {
	derived, _ := hkdf.Key(sha256.New, secret, nil, "weir", 64) // These fail only on bad lengths.
	block, _ := aes.NewCipher(derived[:32])
	sealing, _ := cipher.NewGCMWithRandomNonce(block)
	return keys{sealing, derived[32:]}
}

func (q Queries) wrappedKey(ctx context.Context) ([]byte, error) {
	return one(ctx, q, scanBytes, `SELECT body FROM documents WHERE kind = 'key' AND id = 'data'`)
}

func (s *Store) loadKey(ctx context.Context, config Config) error {
	return s.Write(ctx, func(tx *Tx) error {
		if err := tx.Lock("data key"); err != nil {
			return err
		}
		_, dataKey, err := config.openDataKey(tx)
		if errors.Is(err, ErrNotFound) {
			dataKey, err = config.makeDataKey(tx)
		}
		s.keys = deriveKeys(dataKey)
		return err
	})
}

// openDataKey also finishes a change of the key file that a crash cut short.
func (c Config) openDataKey(tx *Tx) (wrapped, dataKey []byte, err error) {
	if wrapped, err = tx.wrappedKey(tx); err != nil {
		return nil, nil, err
	}
	key, isNext, err := c.findKey(wrapped)
	if isNext {
		_, err = c.adoptNextKey()
	}
	if err == nil {
		dataKey, err = deriveKeys([]byte(key)).sealing.Open(nil, nil, wrapped, nil)
	}
	return wrapped, dataKey, err
}

func (c Config) makeDataKey(tx *Tx) (dataKey []byte, err error) {
	key := c.Key
	if key == "" {
		if key, err = readKeyFile(c.keyFile(), true); err != nil {
			return nil, err
		}
	}
	if len(key) < shortestKey {
		return nil, errShortKey
	}
	dataKey = []byte(rand.Text() + rand.Text())
	_, err = tx.exec(`INSERT INTO documents VALUES ('key', 'data', $1, {now})`, deriveKeys([]byte(key)).sealing.Seal(nil, nil, dataKey, nil))
	return dataKey, err
}

// Seal encrypts data for one place, such as a run's id, and it opens nowhere else.
func (s *Store) Seal(place string, data []byte) []byte {
	return s.keys.sealing.Seal(nil, nil, data, []byte(place))
}

// Unseal is the reverse of [Store.Seal].
func (s *Store) Unseal(place string, sealed []byte) ([]byte, error) {
	return s.keys.sealing.Open(nil, nil, sealed, []byte(place))
}

// Sign returns a signature that is safe in a URL. Check one with [hmac.Equal].
func (s *Store) Sign(purpose, text string) string {
	mac := hmac.New(sha256.New, s.keys.signing)
	mac.Write([]byte(purpose + "\x00" + text))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
