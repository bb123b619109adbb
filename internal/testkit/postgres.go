package testkit

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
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
	do := func(statement string) {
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
	do("CREATE DATABASE " + name)
	t.Cleanup(func() { do("DROP DATABASE " + name + " WITH (FORCE)") })
	address.Path = name
	return address.String()
}

// OwnPostgres starts a server for one test, which may crash and restart it.
func OwnPostgres(t testing.TB) (address string, restart func()) {
	t.Helper()
	if os.Getenv("WEIR_TEST_POSTGRES") == "" {
		Unavailable(t, "Postgres (export WEIR_TEST_POSTGRES=$(.ci/postgres))")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	free.Close()
	dir, err := os.MkdirTemp("", "weir")                           //nolint:usetesting // Postgres may run as another user, and a socket's path is short.
	if err := errors.Join(err, os.Chmod(dir, 0o777)); err != nil { //nolint:gosec // Likewise.
		t.Fatal(err)
	}
	control := func(args ...string) string {
		script := exec.Command(filepath.Join(Root(), ".ci", "postgres"), args...) //nolint:gosec // The path is ours.
		script.Env = append(os.Environ(), "TMPDIR="+dir, fmt.Sprint("WEIR_TEST_PORT=", free.Addr().(*net.TCPAddr).Port))
		printed, err := script.Output()
		if err != nil {
			t.Fatalf(".ci/postgres %s: %v", args, err)
		}
		return strings.TrimSpace(string(printed))
	}
	t.Cleanup(func() {
		control("stop")
		os.RemoveAll(dir)
	})
	return control(), func() { control("restart") }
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
