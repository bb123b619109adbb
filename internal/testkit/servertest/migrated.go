package servertest

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/weirflow/weir/internal/store"
)

const databaseFile = "weir.db"

// migratedFolder spares a server its migrations, which under the race detector take a tenth of all the tests' time.
func migratedFolder(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	data, err := migrated()
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, databaseFile), data, 0o600))
	return dir
}

// migrated is a SQLite database with no key, so that each copy makes its own.
var migrated = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "weir")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	s, err := store.Open(context.Background(), store.Config{Dir: dir, Log: slog.Default()})
	if err != nil {
		return nil, err
	} else if err := s.Close(); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, databaseFile)
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return nil, err
	}
	_, err = db.Exec(`DELETE FROM documents WHERE kind = 'key'`)
	if err := errors.Join(err, db.Close()); err != nil {
		return nil, err
	}
	return os.ReadFile(path) //nolint:gosec // The path is ours.
})
