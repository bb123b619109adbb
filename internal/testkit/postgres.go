package testkit

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Postgres returns the address of a new, empty database, on the server that
// .ci/postgres starts.
func Postgres(t testing.TB) string {
	t.Helper()
	server := os.Getenv("WEIR_TEST_POSTGRES")
	if server == "" {
		Unavailable(t, "Postgres (export WEIR_TEST_POSTGRES=$(.ci/postgres))")
	}
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	exec := func(statement string) {
		conn, err := pgx.Connect(context.Background(), server)
		if err == nil {
			defer conn.Close(context.Background())
			_, err = conn.Exec(context.Background(), statement)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	name := "weir_" + strings.ToLower(rand.Text())
	exec("CREATE DATABASE " + name)
	t.Cleanup(func() { exec("DROP DATABASE " + name + " WITH (FORCE)") })
	address.Path = name
	return address.String()
}

// OnBothDatabases runs a test in parallel on SQLite, for which db is empty, and on Postgres.
func OnBothDatabases(t *testing.T, test func(t *testing.T, db string)) {
	t.Helper()
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, "")
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, Postgres(t))
	})
}
