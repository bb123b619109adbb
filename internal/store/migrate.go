package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrate applies the files in order, each in a transaction.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, words *strings.Replacer, options ...goose.ProviderOption) error {
	files, err := migrationFiles.ReadDir("migrations")
	if err != nil {
		return err
	}
	// A file's version is ten times its number. Version 1 does nothing, and databases have it on record.
	steps := []*goose.Migration{goose.NewGoMigration(1, nil, nil)}
	for _, file := range files {
		number, err := goose.NumericComponent(file.Name())
		if err != nil {
			return err
		}
		steps = append(steps, goose.NewGoMigration(number*10, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			text, err := migrationFiles.ReadFile("migrations/" + file.Name())
			if err == nil {
				_, err = tx.ExecContext(ctx, words.Replace(string(text)))
			}
			return err
		}}, nil))
	}
	provider, err := goose.NewProvider(dialect, db, nil, append(options,
		goose.WithGoMigrations(steps...), goose.WithTableName("schema_versions"), goose.WithDisableGlobalRegistry(true))...)
	if err != nil {
		return err
	}
	stored, err := provider.GetDBVersion(ctx)
	if known := steps[len(steps)-1].Version; err == nil && stored > known {
		return fmt.Errorf("it was written by a newer Weir (schema %d, and this one knows %d); upgrade Weir", stored, known)
	} else if err == nil && stored < known {
		_, err = provider.Up(ctx)
	}
	return err
}
