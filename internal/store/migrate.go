package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"log/slog"
	"strings"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrate applies the files in order, each in a transaction. first, unless nil,
// comes before them.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, words *strings.Replacer,
	first func(context.Context, *sql.DB) error, options ...goose.ProviderOption,
) error {
	files, err := migrationFiles.ReadDir("migrations")
	if err != nil {
		return err
	}
	// A file's version is ten times its number, which leaves room for such steps.
	steps := []*goose.Migration{goose.NewGoMigration(1, &goose.GoFunc{RunDB: first}, nil)}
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

// Quiet returns a logger for a library, which passes on only its warnings and errors.
func Quiet(log *slog.Logger) *slog.Logger { return slog.New(quiet{log.Handler()}) }

type quiet struct{ slog.Handler }

func (q quiet) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && q.Handler.Enabled(ctx, level)
}
