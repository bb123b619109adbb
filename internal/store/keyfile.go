package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/wholefile"
	"github.com/weirflow/weir/value"
)

// A new key is written beside the old one before the database changes, and takes
// its name afterwards. So whenever a crash comes, one of the two fits.
const nextSuffix = ".next"

var (
	errWrongKey = errors.New("it is not the one that this database was made with")
	errShortKey = fmt.Errorf("it must have at least %d characters", shortestKey)
)

func (c Config) keyFile() string { return filepath.Join(c.Dir, "secret.key") }

func (c Config) keyFault(err error) error {
	if c.Key != "" {
		return fmt.Errorf("the secrets key: %w (WEIR_KEY)", err)
	}
	return fmt.Errorf("the secrets key: %w", err)
}

func opens(key string, wrapped []byte) bool {
	_, err := deriveKeys([]byte(key)).sealing.Open(nil, nil, wrapped, nil)
	return err == nil
}

// findKey returns the key that opens a data key, and whether it has yet to take its name.
func (c Config) findKey(wrapped []byte) (key string, isNext bool, err error) {
	if key = c.Key; key == "" {
		if key, err = readKeyFile(c.keyFile(), false); !opens(key, wrapped) {
			if next, _ := readKeyFile(c.keyFile()+nextSuffix, false); opens(next, wrapped) {
				return next, true, nil
			}
		}
	}
	switch {
	case err != nil:
		return "", false, err
	case len(key) < shortestKey:
		return "", false, errShortKey
	case !opens(key, wrapped):
		return "", false, errWrongKey
	}
	return key, false, nil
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
	return key, writeKeyFile(path, key)
}

func writeKeyFile(path, key string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return wholefile.Write(path, []byte(key+"\n"), wholefile.Private)
}

// retire keeps a copy of a key file that is about to be replaced, since backups may need it.
func (c Config) retire(path string) (kept string, err error) {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	kept = c.keyFile() + ".until-" + time.Now().UTC().Format("20060102T150405.000")
	return kept, writeKeyFile(kept, strings.TrimSpace(string(old)))
}

func (c Config) writeNextKey(key string) error {
	if _, err := c.retire(c.keyFile() + nextSuffix); err != nil { // A crash left it, and it may be in use.
		return err
	}
	return writeKeyFile(c.keyFile()+nextSuffix, key)
}

func (c Config) adoptNextKey() (oldFile string, err error) {
	if oldFile, err = c.retire(c.keyFile()); err == nil {
		err = wholefile.Rename(c.keyFile()+nextSuffix, c.keyFile())
	}
	if errors.Is(err, fs.ErrNotExist) { // A server that was starting has done it.
		return "", nil
	}
	return oldFile, err
}

// RotateKey encrypts the data key under a new key. If the present one is in a file, the
// new one goes there, is random unless given, and the old one moves to the file returned.
func RotateKey(ctx context.Context, config Config, next string, entry AuditEntry) (oldFile string, err error) {
	if config.Key == "" {
		next = cmp.Or(next, rand.Text()+rand.Text())
	}
	if len(next) < shortestKey || config.Key == "" && next != strings.TrimSpace(next) {
		return "", fmt.Errorf("set WEIR_NEW_KEY to the key that is to replace the present one: at least %d characters, with no space around them", shortestKey)
	}
	err = ChangeBeside(ctx, config, func(tx *Tx) error {
		if err := tx.Lock("data key"); err != nil {
			return err
		}
		wrapped, dataKey, err := config.openDataKey(tx)
		if err != nil {
			return config.keyFault(err)
		} else if opens(next, wrapped) {
			return errors.New("WEIR_NEW_KEY is the present key")
		}
		var s steps
		s.exec(tx, `UPDATE documents SET body = $1, changed_at = {now} WHERE kind = 'key' AND id = 'data'`, deriveKeys([]byte(next)).sealing.Seal(nil, nil, dataKey, nil))
		entry.Detail = &value.Object{}
		s.do(func() error { return tx.Audit(entry) })
		if config.Key == "" {
			s.do(func() error { return config.writeNextKey(next) })
		}
		return s.err
	})
	if err != nil || config.Key != "" {
		return "", err
	}
	return config.adoptNextKey()
}
