package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	defaultConnections = 16
	// longestWrite also ends the transaction of a frozen process, which would
	// otherwise keep its rows locked against the one that takes over.
	longestWrite = 30 * time.Second
	longestIdle  = "10s"
	// applicationName lets a restore see that the database is in use.
	applicationName = "weir"
)

var postgresWords = strings.NewReplacer(
	"{id}", `TEXT COLLATE "C"`, "{bytes}", "BYTEA", "{serial}", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
	"{now}", "(extract(epoch FROM statement_timestamp()) * 1000000)::bigint",
	"{for update}", "FOR UPDATE", "{skip locked}", "FOR UPDATE SKIP LOCKED",
	"{bytewise}", `COLLATE "C"`, "{on postgres}", "", "{on sqlite}", "--",
)

func postgresConfig(address string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		return nil, errors.New("--db: the database's address is not of the form postgres://USER:PASSWORD@HOST/NAME")
	}
	if !strings.Contains(address, "pool_max_conns") {
		config.MaxConns = defaultConnections
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 5 * time.Second
	}
	if settings := config.ConnConfig.RuntimeParams; settings["application_name"] == "" {
		settings["application_name"] = applicationName
	}
	return config, nil
}

func (s *Store) openPostgres(ctx context.Context, address string) error {
	config, err := postgresConfig(address)
	if err != nil {
		return err
	}
	config.ConnConfig.RuntimeParams["idle_in_transaction_session_timeout"] = longestIdle
	if s.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return err
	}
	s.db = stdlib.OpenDBFromPool(s.pool)
	s.Queries = Queries{s, spelt{s.db}}
	s.closers = append(s.closers, func() error { s.pool.Close(); return nil }, s.db.Close)

	if err := s.migratePostgres(ctx); err != nil {
		return fmt.Errorf("--db: opening the database: %w", err)
	}
	return nil
}

// migratePostgres goes on after a lost connection, since Postgres ends that of a process that is paused for longestIdle.
func (s *Store) migratePostgres(ctx context.Context) error {
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 600))
	if err != nil {
		return err
	}
	const attempts = 3
	for attempt := 1; ; attempt++ {
		err := migrate(ctx, s.db, goose.DialectPostgres, postgresWords, goose.WithSessionLocker(locker))
		if !errors.Is(err, driver.ErrBadConn) || ctx.Err() != nil || attempt == attempts {
			return err
		}
		s.log.Warn("a migration lost its connection, and begins again", "error", err)
	}
}

// spelt puts each statement into Postgres's words.
type spelt struct{ on statements }

func (s spelt) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	return s.on.ExecContext(ctx, postgresWords.Replace(query), args...)
}

func (s spelt) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return s.on.QueryContext(ctx, postgresWords.Replace(query), args...)
}
