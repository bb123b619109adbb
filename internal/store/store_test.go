package store_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
)

func config(t *testing.T, db string) store.Config {
	return store.Config{Dir: t.TempDir(), Postgres: db, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
}

func open(t *testing.T, c store.Config) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), c)
	want(t, err, nil)
	s.SetRunner(idle{})
	t.Cleanup(func() { want(t, s.Close(), nil) })
	return s
}

// twoProcesses opens one Postgres twice.
func twoProcesses(t *testing.T) (db string, first, second *store.Store) {
	t.Helper()
	c := config(t, testkit.Postgres(t))
	return c.Postgres, open(t, c), open(t, c)
}

// idle drives no runs.
type idle struct{}

func (idle) Queued()              {}
func (idle) Mailed(string)        {}
func (idle) Changed(store.Origin) {}

// contract runs a test on each database.
func contract(t *testing.T, test func(t *testing.T, s *store.Store)) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) { test(t, open(t, config(t, db))) })
}

func want(t *testing.T, err, wanted error) {
	t.Helper()
	if !errors.Is(err, wanted) {
		t.Fatalf("got the error %v, want %v", err, wanted)
	}
}

func same(t *testing.T, got any, wanted string) {
	t.Helper()
	if fmt.Sprint(got) != wanted {
		t.Errorf("got %v, want %s", got, wanted)
	}
}

func TestADatabaseOfANewerWeirIsRefusedUntouched(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		c := config(t, db)
		want(t, open(t, c).Close(), nil)
		driver, address, file := "pgx", db, filepath.Join(c.Dir, "weir.db")
		if db == "" {
			driver, address = "sqlite", file
		}
		raw, err := sql.Open(driver, address)
		want(t, err, nil)
		_, err = raw.ExecContext(t.Context(), `INSERT INTO schema_versions (version_id, is_applied) VALUES (999990, TRUE)`)
		want(t, errors.Join(err, raw.Close()), nil)
		before, _ := os.ReadFile(file)

		if _, err := store.Open(t.Context(), c); err == nil || !strings.Contains(err.Error(), "newer Weir") {
			t.Fatalf("got %v", err)
		}
		if after, _ := os.ReadFile(file); !bytes.Equal(before, after) {
			t.Error("the file has changed")
		}
	})
}

func TestAMigrationThatLosesItsConnectionBeginsAgain(t *testing.T) {
	t.Parallel()
	c := config(t, testkit.Postgres(t))
	raw, err := sql.Open("pgx", c.Postgres)
	want(t, err, nil)
	defer raw.Close()
	inTheWay, err := raw.BeginTx(t.Context(), nil)
	want(t, err, nil)
	_, err = inTheWay.ExecContext(t.Context(), `CREATE TABLE processes ()`) // The last of its migration's tables.
	want(t, err, nil)

	opened := make(chan error, 1)
	go func() {
		s, err := store.Open(t.Context(), c)
		if err == nil {
			err = s.Close()
		}
		opened <- err
	}()
	want(t, awaitRival(t, c.Postgres, opened), nil)
	want(t, raw.QueryRowContext(t.Context(), `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity
		WHERE datname = current_database() AND wait_event = 'transactionid'`).Scan(new(bool)), nil)
	want(t, inTheWay.Rollback(), nil)
	want(t, <-opened, nil)
	_, err = raw.ExecContext(t.Context(), `SELECT host FROM processes`)
	want(t, err, nil)
}

func TestOnlyItsOwnKeyOpensADatabase(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		c := config(t, db)
		first := open(t, c)
		sealed := first.Seal("here", []byte("text"))
		want(t, first.Close(), nil)
		file := filepath.Join(c.Dir, "secret.key")
		key, err := os.ReadFile(file)
		want(t, errors.Join(err, os.Remove(file)), nil)
		for given, message := range map[string]string{"": "is missing", "short": "at least 32", strings.Repeat("x", 32): "not the one"} {
			c.Key = given
			if _, err := store.Open(t.Context(), c); err == nil || !strings.Contains(err.Error(), message) {
				t.Errorf("the key %q gives %v", given, err)
			}
		}
		c.Key = strings.TrimSpace(string(key))
		again := open(t, c)
		text, _ := again.Unseal("here", sealed)
		same(t, string(text), "text")
		if _, err := again.Unseal("elsewhere", sealed); err == nil {
			t.Error("it opens in another place")
		}
	})
}

func TestAWriteThatFailsIsUndoneAlone(t *testing.T) {
	testkit.Covers(t, "DUR-5")
	contract(t, func(t *testing.T, s *store.Store) {
		refused := errors.New("refused")
		var writers []func()
		for i := range 30 {
			writers = append(writers, func() {
				err := s.Write(t.Context(), func(tx *store.Tx) error {
					if err := tx.PutDocument("test", fmt.Sprint(i), value.ObjectOf("i", i)); err != nil || i%3 == 0 {
						return err
					} else if i%3 == 1 {
						return refused
					}
					panic("a bug")
				})
				same(t, err == nil, fmt.Sprint(i%3 == 0))
			})
		}
		servertest.Together(writers...)
		documents, err := s.Documents(t.Context(), "test")
		same(t, []any{len(documents), err}, "[10 <nil>]")
	})
}

func TestTextIsTheSameOnBothDatabases(t *testing.T) {
	contract(t, func(t *testing.T, s *store.Store) {
		save := func(id, name string) error {
			return s.Write(t.Context(), func(tx *store.Tx) error { return tx.SaveWorkflow(&store.Workflow{ID: id, Name: name, Revision: 1}) })
		}
		for id, name := range map[string]string{"a": "ÜBER 100%", "B": "über_all", "_": `über\ 1000`} {
			want(t, save(id, name), nil)
		}
		want(t, save("a", "again"), store.ErrConflict)
		want(t, save("nul", "a\x00b"), store.ErrBadText)
		want(t, save("\xff", "bytes"), store.ErrBadText)
		for search, wanted := range map[string]string{"Über": "[B _ a]", "0%": "[a]", "r_": "[B]", `\`: "[_]", "'": "[]"} {
			page, _, err := s.Workflows(t.Context(), store.WorkflowFilter{Search: search, Limit: 10})
			want(t, err, nil)
			ids := []string{}
			for _, w := range page {
				ids = append(ids, w.ID)
			}
			same(t, ids, wanted)
		}
	})
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}
