package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"strings"
	"sync"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
)

const versionTable = "schema_versions"

//go:embed migrations/*.sql
var migrationFiles embed.FS

type migration struct {
	version int64
	text    string
}

// A file's version is ten times its number. Version 1 does nothing, and databases have it on record.
var migrations = sync.OnceValue(func() []migration {
	list := []migration{{1, "SELECT 1"}}
	files, _ := migrationFiles.ReadDir("migrations") // They are part of the program.
	for _, file := range files {
		number, err := goose.NumericComponent(file.Name())
		if err != nil {
			panic(err)
		}
		text, _ := migrationFiles.ReadFile("migrations/" + file.Name())
		list = append(list, migration{number * 10, string(text)})
	}
	return list
})

func latestSchema() int64 { return migrations()[len(migrations())-1].version }

func refuseNewer(schema int64) error {
	if schema <= latestSchema() {
		return nil
	}
	return fmt.Errorf("it was written by a newer Weir (schema %d, and this one knows %d); upgrade Weir", schema, latestSchema())
}

// migrate applies the files in order, each in a transaction.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, words *strings.Replacer, options ...goose.ProviderOption) error {
	var steps []*goose.Migration
	for _, m := range migrations() {
		steps = append(steps, goose.NewGoMigration(m.version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, words.Replace(m.text))
			return err
		}}, nil))
	}
	provider, err := goose.NewProvider(dialect, db, nil, append(options,
		goose.WithGoMigrations(steps...), goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))...)
	if err != nil {
		return err
	}
	stored, err := provider.GetDBVersion(ctx)
	if err != nil {
		return err
	} else if stored < latestSchema() {
		_, err = provider.Up(ctx)
		return err
	}
	return refuseNewer(stored)
}

// migrateWithin goes from one schema to another as part of a larger transaction. Schema 0 is an empty database.
func migrateWithin(ctx context.Context, tx *sql.Tx, dialect goose.Dialect, from, to int64) error {
	record, err := database.NewStore(dialect, versionTable)
	if err != nil {
		return err
	}
	s, words := steps{}, sqliteWords
	if dialect == goose.DialectPostgres {
		words = postgresWords
	}
	if from == 0 {
		s.do(func() error { return record.CreateVersionTable(ctx, tx) })
		s.do(func() error { return record.Insert(ctx, tx, database.InsertRequest{}) })
	}
	for _, m := range migrations() {
		if from < m.version && m.version <= to {
			s.do(func() error { _, err := tx.ExecContext(ctx, words.Replace(m.text)); return err })
			s.do(func() error { return record.Insert(ctx, tx, database.InsertRequest{Version: m.version}) })
		}
	}
	return s.err
}
