package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/weirflow/weir/internal/backup"
	"github.com/weirflow/weir/internal/wholefile"
)

// RestoreOptions are what the operator has said.
type RestoreOptions struct {
	// Replace lets the backup take the place of what the database holds.
	Replace bool
	// Key, unless empty, is the backup's secrets key, to be kept in the data folder.
	Key string
}

type restoring struct {
	Config
	RestoreOptions
	from *backup.Reader
	// newKey, unless empty, is to become the data folder's.
	newKey string
	copied Copied
}

// Restore makes the database what a backup holds, at this version's schema, or else leaves it as it was.
func Restore(ctx context.Context, config Config, from *backup.Reader, options RestoreOptions) (Copied, error) {
	r := &restoring{Config: config, RestoreOptions: options, from: from}
	if err := refuseNewer(from.Schema); err != nil {
		return r.copied, fmt.Errorf("the backup: %w", err)
	} else if err := r.chooseKey(); err != nil {
		return r.copied, err
	}
	restore := r.intoSQLite
	if config.Postgres != "" {
		restore = r.intoPostgres
	}
	err := restore(ctx)
	if err == nil && r.newKey != "" {
		r.copied.OldKeyFile, err = r.adoptNextKey()
	}
	return r.copied, err
}

func (r *restoring) chooseKey() error {
	given := cmp.Or(r.RestoreOptions.Key, r.from.Key)
	key, isNext, err := r.findKey(r.from.DataKey)
	switch {
	case err == nil:
		if isNext {
			r.newKey = key
		}
		return nil
	case r.Config.Key != "": // The server would use it, whatever the folder holds.
		return errors.New("WEIR_KEY is not the secrets key that this backup was made with; set it to that key, or unset it")
	case given == "":
		return fmt.Errorf("the backup needs the secrets key that it was made with, and %s is missing or holds another; give --key-file, or set WEIR_KEY", r.keyFile())
	case !opens(given, r.from.DataKey):
		return errors.New("--key-file does not hold the secrets key that this backup was made with")
	}
	r.newKey = given
	return nil
}

func (r *restoring) refuseUnasked() error {
	if r.Replace {
		return nil
	}
	return fmt.Errorf("%s holds data already; --replace deletes that, and puts the backup in its place", r.place())
}

// intoSQLite fills a new file, which then takes the old one's name.
func (r *restoring) intoSQLite(ctx context.Context) error {
	const draftFile = databaseFile + ".restoring"
	unlock, err := lockFolder(r.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = unlock() }()
	path, draft := filepath.Join(r.Dir, databaseFile), filepath.Join(r.Dir, draftFile)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		if err := cmp.Or(err, r.refuseUnasked()); err != nil {
			return err
		}
	}
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
	}
	defer os.Remove(draft)
	db, err := r.connect(draftFile, "rw")
	if err != nil {
		return err
	}
	// The draft needs no journal, since it is thrown away if anything fails.
	_, err = db.ExecContext(ctx, `PRAGMA auto_vacuum = incremental; PRAGMA journal_mode = OFF; PRAGMA synchronous = FULL; PRAGMA cache_size = -32768`)
	if err == nil {
		err = r.fill(ctx, db)
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	// The old log must not meet the new file. It is first folded into the old one, unless that is damaged.
	if old, err := r.connect(databaseFile, "rw"); err == nil {
		_, _ = old.ExecContext(context.WithoutCancel(ctx), `PRAGMA wal_checkpoint(TRUNCATE)`)
		old.Close()
	}
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return wholefile.Rename(draft, path)
}

func (r *restoring) intoPostgres(ctx context.Context) error {
	db, err := r.connect("", "")
	if err != nil {
		return err
	}
	defer db.Close()
	// The connections of a process that has just ended take a moment to go.
	for patience := 10; ; patience-- {
		others, err := one(ctx, Queries{sql: db}, scanInt, `SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND pid <> pg_backend_pid() AND (application_name = $1 OR query = $2)`, applicationName, "LISTEN "+newsChannel)
		switch {
		case err != nil:
			return err
		case others == 0:
			return r.fill(ctx, db)
		case patience == 0:
			return fmt.Errorf("another Weir is using %s; stop every server and worker first", r.place())
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// fill does everything in one transaction.
func (r *restoring) fill(ctx context.Context, db *sql.DB) error {
	tables, err := layoutAt(ctx, r.from.Schema)
	if err != nil {
		return err
	} else if !slices.EqualFunc(tables, r.from.Tables, func(ours *table, theirs backup.Table) bool {
		return ours.name == theirs.Name && slices.Equal(ours.columns, theirs.Columns)
	}) {
		return fmt.Errorf("the backup's tables are not those of its schema, %d", r.from.Schema)
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()

	s := steps{r.clear(ctx, tx)}
	s.do(func() error { return migrateWithin(ctx, tx, r.dialect(), 0, r.from.Schema) })
	for i, t := range tables {
		s.do(func() error {
			if err := r.load(ctx, conn, tx, r.from.Tables[i], t.serial); err != nil {
				return fmt.Errorf("restoring the table %s: %w", t.name, err)
			}
			return nil
		})
	}
	s.do(func() error { return migrateWithin(ctx, tx, r.dialect(), r.from.Schema, latestSchema()) })
	if r.newKey != "" {
		s.do(func() error { return r.writeNextKey(r.newKey) })
	}
	s.do(tx.Commit)
	return s.err
}

// clear drops Weir's tables, and no others.
func (r *restoring) clear(ctx context.Context, tx *sql.Tx) error {
	schema, err := storedSchema(ctx, tx, r.dialect())
	if err != nil || schema == 0 {
		return err
	} else if err := r.refuseUnasked(); err != nil {
		return err
	} else if schema > latestSchema() {
		return fmt.Errorf("%s is a newer Weir's, whose tables this one does not know; restore into an empty database", r.place())
	}
	tables, err := layoutAt(ctx, schema)
	if err != nil {
		return err
	}
	names := []string{versionTable}
	for _, t := range tables {
		names = append(names, t.name)
	}
	_, err = tx.ExecContext(ctx, `DROP TABLE IF EXISTS `+quoted(names...)) //nolint:gosec // The names are the migrations'.
	return err
}

//nolint:gosec // The names were checked against the migrations'.
func (r *restoring) load(ctx context.Context, conn *sql.Conn, tx *sql.Tx, t backup.Table, serial string) error {
	var s steps
	exec := func(query string, args ...any) {
		s.do(func() error { _, err := tx.ExecContext(ctx, query, args...); return err })
	}
	next := func() ([]any, error) {
		row, err := r.from.Row(t)
		if row != nil {
			r.copied.Rows++
		}
		return row, err
	}
	exec(`DELETE FROM ` + quoted(t.Name)) // A migration may have put rows there.
	if r.dialect() == goose.DialectPostgres {
		s.do(func() error {
			return conn.Raw(func(raw any) error {
				_, err := raw.(*stdlib.Conn).Conn().CopyFrom(ctx, pgx.Identifier{t.Name}, t.Columns, pgx.CopyFromFunc(next))
				return err
			})
		})
		if t.LastSerial > 0 {
			exec(`SELECT setval(pg_get_serial_sequence($1, $2), $3)`, t.Name, serial, t.LastSerial)
		}
		exec(`ANALYZE ` + quoted(t.Name))
		return s.err
	}
	s.do(func() error { return insertAll(ctx, tx, t, next) })
	if t.LastSerial > 0 {
		exec(`DELETE FROM sqlite_sequence WHERE name = $1`, t.Name)
		exec(`INSERT INTO sqlite_sequence VALUES ($1, $2)`, t.Name, t.LastSerial)
	}
	return s.err
}

func insertAll(ctx context.Context, tx *sql.Tx, t backup.Table, next func() ([]any, error)) error {
	//nolint:gosec // The names were checked against the migrations'.
	insert, err := tx.PrepareContext(ctx, `INSERT INTO `+quoted(t.Name)+` (`+quoted(t.Columns...)+`) VALUES (?`+strings.Repeat(", ?", len(t.Columns)-1)+`)`)
	if err != nil {
		return err
	}
	defer insert.Close()
	for {
		if row, err := next(); row == nil {
			return err
		} else if _, err := insert.ExecContext(ctx, row...); err != nil {
			return err
		}
	}
}
