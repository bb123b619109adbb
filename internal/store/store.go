// Package store keeps everything in SQLite or Postgres, with one SQL text for both.
//
// Reads are methods of [Queries], which both a [Store] and a [Tx] have. Every
// change is a method of Tx, made inside [Store.Write].
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/weirflow/weir/internal/engine"
)

var (
	// ErrNotFound says that there is no such row.
	ErrNotFound = errors.New("not found")
	// ErrConflict says that a row exists already, or is not as it was last read.
	ErrConflict = errors.New("conflict")
	// ErrBadText refuses text that Postgres could not hold, on either database.
	ErrBadText = errors.New("the text holds a NUL character, or is not UTF-8")
	// ErrUnavailable wraps every failure of the database itself.
	ErrUnavailable = errors.New("the database failed")
)

// Config says where the data is.
type Config struct {
	// Dir holds the SQLite database and the default key.
	Dir string
	// Postgres, unless empty, is the address of the database to use instead.
	Postgres string
	// Key encrypts secrets. If it is empty, the file secret.key in Dir holds
	// it, and is made for a new database.
	Key string
	Log *slog.Logger
}

// Store is an open database.
type Store struct {
	Queries
	db  *sql.DB
	log *slog.Logger
	// Exactly one of these is set.
	writer *writer
	pool   *pgxpool.Pool

	joint      joint
	keys       keys
	runner     Runner
	observer   Observer
	generation generation
	closers    []func() error
	hear       func(News)
	relay      *relay
}

// Open connects, and brings the database up to this version's schema.
func Open(ctx context.Context, config Config) (_ *Store, err error) {
	s := &Store{joint: joint{turns: make(chan struct{}, jointWriters)}, generation: generation{turn: make(chan struct{}, 1)}, log: config.Log}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	if config.Key != "" && len(config.Key) < shortestKey {
		return nil, config.keyFault(errShortKey)
	}
	if config.Postgres != "" {
		if err := s.openPostgres(ctx, config.Postgres); err != nil {
			return nil, err
		}
	} else if err := s.openSQLite(ctx, config.Dir); err != nil {
		return nil, fmt.Errorf("--data: %w", err)
	}
	if err := s.loadKey(ctx, config); err != nil {
		return nil, config.keyFault(err)
	}
	return s, nil
}

// Close waits for the writes in progress.
func (s *Store) Close() (err error) {
	for len(s.closers) > 0 {
		last := len(s.closers) - 1
		err, s.closers = errors.Join(err, s.closers[last]()), s.closers[:last]
	}
	return err
}

// Shared reports whether other processes may be using the database.
func (s *Store) Shared() bool { return s.pool != nil }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := one(ctx, s.Queries, scanInt, selectGeneration)
	return err
}

// Time is in microseconds since 1970. Zero is no time.
type Time = engine.Instant

// Now is this machine's time.
func Now() Time { return engine.InstantOf(time.Now()) }
