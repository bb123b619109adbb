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
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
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

func (s *Store) loadKey(ctx context.Context, key, file string) error {
	return s.Write(ctx, func(tx *Tx) error {
		if err := tx.Lock("data key"); err != nil {
			return err
		}
		wrapped, err := one(tx, tx.Queries, scanBytes, `SELECT body FROM documents WHERE kind = 'key' AND id = 'data'`)
		isNew := errors.Is(err, ErrNotFound)
		if err != nil && !isNew {
			return err
		}
		if key == "" {
			if key, err = readKeyFile(file, isNew); err != nil {
				return err
			}
		}
		if len(key) < shortestKey {
			return fmt.Errorf("it must have at least %d characters", shortestKey)
		}
		wrapping := deriveKeys([]byte(key)).sealing
		if isNew {
			wrapped = wrapping.Seal(nil, nil, []byte(rand.Text()+rand.Text()), nil)
			if _, err := tx.exec(`INSERT INTO documents VALUES ('key', 'data', $1, {now})`, wrapped); err != nil {
				return err
			}
		}
		dataKey, err := wrapping.Open(nil, nil, wrapped, nil)
		if err != nil {
			return errors.New("it is not the one that this database was made with")
		}
		s.keys = deriveKeys(dataKey)
		return nil
	})
}

func readKeyFile(path string, mayCreate bool) (string, error) {
	data, err := os.ReadFile(path)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return strings.TrimSpace(string(data)), err
	case !mayCreate:
		return "", fmt.Errorf("%s is missing; restore it, or set WEIR_KEY to what it held", path)
	}
	key := rand.Text() + rand.Text()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(key + "\n")
	return key, errors.Join(err, file.Sync(), file.Close())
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
