package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

func (c Config) dialect() goose.Dialect {
	if c.Postgres != "" {
		return goose.DialectPostgres
	}
	return goose.DialectSQLite3
}

// connect makes one connection with no time limits, and neither locks nor migrates. The file and its mode are SQLite's.
func (c Config) connect(file, mode string) (db *sql.DB, err error) {
	if c.Postgres != "" {
		config, err := postgresConfig(c.Postgres)
		if err != nil {
			return nil, err
		}
		db = stdlib.OpenDB(*config.ConnConfig)
	} else if path, err := filepath.Abs(filepath.Join(c.Dir, file)); err != nil {
		return nil, err
	} else if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("there is no database to use; give --data or --db as for `weir serve`: %w", err)
	} else if db, err = sql.Open("sqlite", sqliteAddress(path, url.Values{"mode": {mode}})); err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return db, nil
}

func (c Config) usableSchema(ctx context.Context, on statements) (int64, error) {
	schema, err := storedSchema(ctx, on, c.dialect())
	if err == nil && schema == 0 {
		err = errors.New("it holds nothing of Weir's")
	} else if err == nil {
		err = refuseNewer(schema)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", c.place(), err)
	}
	return schema, nil
}

// place names the database without its password.
func (c Config) place() string {
	if c.Postgres != "" {
		return "the database of --db"
	}
	return filepath.Join(c.Dir, databaseFile)
}

// ChangeBeside makes one change to a database that a server may be using, and
// returns once that server would notice it. It never migrates, and needs no key.
func ChangeBeside(ctx context.Context, config Config, change func(*Tx) error) error {
	db, err := config.connect(databaseFile, "rw")
	if err != nil {
		return err
	}
	defer db.Close()
	if schema, err := config.usableSchema(ctx, db); err != nil {
		return err
	} else if schema < latestSchema() {
		return fmt.Errorf("%s is an older Weir's; start this version's server on it first", config.place())
	}
	shared, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = shared.Rollback() }()
	tx := &Tx{Context: ctx, Queries: Queries{&Store{}, &prepared{on: shared}}}
	var s steps
	if config.Postgres != "" {
		tx.sql, tx.shared = spelt{shared}, true
	} else {
		s.do(tx.Touch) // A transaction that reads before it writes could be failed by another's commit.
	}
	s.do(func() error { return change(tx) })
	s.do(shared.Commit)
	if s.err == nil {
		waitToBeNoticed()
	}
	return s.err
}
