package server_test

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/weirflow/weir/internal/backup"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
)

// weir runs the binary of a process, and checks that it says something and whether it succeeds.
func weir(p *servertest.Process, succeeds bool, says, stdin string, args ...string) {
	p.T.Helper()
	cmd := exec.CommandContext(p.T.Context(), p.Command().Path, args...) //nolint:gosec // The path is ours.
	cmd.Stdin = strings.NewReader(stdin)
	if said, err := cmd.CombinedOutput(); (err == nil) != succeeds || !strings.Contains(string(said), says) {
		p.T.Fatalf("weir %s: %v, and want %q in: %s", args, err, says, said)
	}
}

func spawnWithKeyFile(t *testing.T, db string) *servertest.Process {
	t.Helper()
	return servertest.SpawnWith(t, map[string]string{"WEIR_KEY": ""}, db, "--lease", "1s")
}

func connect(t *testing.T, c store.Config) *sql.DB {
	t.Helper()
	driver, address := "pgx", c.Postgres
	if address == "" {
		driver, address = "sqlite", filepath.Join(c.Dir, "weir.db")+"?_pragma=busy_timeout(10000)"
	}
	db, err := sql.Open(driver, address)
	must(t, err)
	db.SetMaxIdleConns(0)
	t.Cleanup(func() { db.Close() })
	return db
}

// contents reads every table with no help from the code under test, in a form that both databases share.
func contents(t *testing.T, c store.Config) (lines []string) {
	t.Helper()
	db := connect(t, c)
	read := func(query string) (found []string) {
		rows, err := db.QueryContext(t.Context(), query)
		must(t, err)
		defer rows.Close()
		columns, _ := rows.Columns()
		for rows.Next() {
			cells, line := make([]any, len(columns)), ""
			for i := range cells {
				cells[i] = &sql.NullString{}
			}
			must(t, rows.Scan(cells...))
			for i, cell := range cells {
				if cell := cell.(*sql.NullString); !cell.Valid {
					line += "NULL|"
				} else if columns[i] != "stems" {
					line += strings.NewReplacer("true", "1", "false", "0").Replace(cell.String) + "|"
				}
			}
			found = append(found, strings.TrimSuffix(line, "|"))
		}
		must(t, rows.Err())
		return found
	}
	tables := `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`
	if c.Postgres == "" {
		tables = `SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'`
	}
	for _, table := range read(tables) {
		query := `SELECT * FROM ` + table
		if table == "schema_versions" {
			query = `SELECT version_id FROM ` + table
		}
		lines = append(lines, table)
		for _, row := range read(query) {
			lines = append(lines, table+": "+row)
		}
	}
	slices.Sort(lines)
	return lines
}

const storing = `{id: storing, confirm: false, inputs: {id: put.id}, nodes: {
	write: {type: text_to_file, config: {text: kept}}, put: {type: documents_upsert, config: {text: Refunds take five days.}}, ask: {type: confirmation},
	read: {type: file_to_text}, loud: {type: text_processor, config: {text: "${{ secrets.KEY }}", operation: uppercase}},
	find: {type: documents_search, config: {query: refund, limit: 1}}, pick: {type: data_mapper, inputs: [found], outputs: {text: "found[0]['text']"}}},
	edges: [write.trigger -> put.trigger, put.trigger -> ask.trigger, ask.True -> read.trigger, write.file -> read.file, ask.True -> loud.trigger,
	ask.True -> find.trigger, find.results -> pick.found], outputs: {file: read.text, secret: loud.text, found: pick.text}}`

func TestABackupUnderLoadRestoresOnEitherDatabaseAndItsRunsFinish(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		p, files := spawnWithKeyFile(t, db), t.TempDir()
		busy, key := filepath.Join(files, "busy"), filepath.Join(p.Data, "secret.key")
		p.Do("PUT /api/v1/secrets/KEY", `{"value": "hidden-value"}`).Is(http.StatusOK)
		p.Do("POST /api/v1/files?name=empty", "").Is(http.StatusCreated)
		p.Publish(storing)
		var launched atomic.Int64
		var load sync.WaitGroup
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		for range 2 {
			load.Go(func() {
				for ctx.Err() == nil {
					p.Run("storing", fmt.Sprintf(`{"id": %d}`, launched.Add(1))).Has("status", `"paused"`)
				}
			})
		}
		servertest.Eventually(t, "runs wait", func() bool { return launched.Load() > 6 })
		weir(p, true, "Keep a copy of "+key, "", "backup", busy, "--data", p.Data, "--db", db)
		stop()
		load.Wait()
		weir(p, false, "another Weir is using", "", "restore", busy, "--replace", "--data", p.Data, "--db", db)
		p.Crash()

		source := store.Config{Dir: p.Data, Postgres: db}
		_, err := connect(t, source).ExecContext(t.Context(), `DELETE FROM audit WHERE id = (SELECT max(id) FROM audit)`)
		must(t, err)
		want := contents(t, source)
		var taken bytes.Buffer
		if copied, err := store.Backup(t.Context(), source, &taken, false); err != nil || copied.LeftOut != nil {
			t.Fatalf("%v, and left out: %s", err, copied.LeftOut)
		}

		for _, to := range []string{"", testkit.Postgres(t)} {
			target := store.Config{Dir: t.TempDir(), Postgres: to}
			weir(p, true, "Restored", taken.String(), "restore", "-", "--key-file", key, "--data", target.Dir, "--db", to)
			if got := contents(t, target); !slices.Equal(got, want) {
				t.Errorf("the copy has %d lines, not %d, and these are its own: %.300q", len(got), len(want), slices.DeleteFunc(got, func(line string) bool { return slices.Contains(want, line) }))
			}
			var gap int
			must(t, connect(t, target).QueryRowContext(t.Context(),
				`INSERT INTO audit (at, actor_id, actor, action, target, detail) VALUES ((SELECT max(id) FROM audit), '', '', '', '', '{}') RETURNING id - at`).Scan(&gap))
			if gap < 2 {
				t.Error("the number of a deleted row was given out again")
			}

			weir(p, false, "--replace deletes", "", "restore", busy, "--data", target.Dir, "--db", to)
			weir(p, true, "--paused", "", "restore", busy, "--replace", "--data", target.Dir, "--db", to)
			s := servertest.Start(t, servertest.Options{Config: server.Config{Data: target.Dir, DB: to}})
			s.Run("storing", `{"id": "new"}`).Has("status", `"paused"`)
			runs := s.Get("/api/v1/runs?limit=200")
			if runs.At("items.4") == nil {
				t.Errorf("runs are missing from %s", runs.Text)
			}
			for i := 0; runs.At(fmt.Sprint("items.", i)) != nil; i++ {
				id := runs.String(fmt.Sprint("items.", i, ".id"))
				s.Do("POST /api/v1/questions/"+s.Await(id, "paused").String("questions.0.id")+"/answer", `{"value": true}`).Is(http.StatusOK)
				s.Await(id, "completed").Has("outputs", `{"file":"kept","secret":"HIDDEN-VALUE","found":"Refunds take five days."}`)
			}
			s.Stop()
		}
	})
}

// rewritten is a backup with a right checksum, and each row of one table twice.
func rewritten(t *testing.T, data []byte, twice string, change func(*backup.Header)) []byte {
	t.Helper()
	from, err := backup.Open(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	defer from.Close()
	change(&from.Header)
	var out bytes.Buffer
	w, err := backup.NewWriter(&out, &from.Header)
	must(t, err)
	for _, table := range from.Tables {
		for row, _ := from.Row(table); row != nil; row, _ = from.Row(table) {
			if must(t, w.Row(row)); table.Name == twice {
				must(t, w.Row(row))
			}
		}
		must(t, w.EndTable())
	}
	must(t, w.Close())
	return out.Bytes()
}

func TestARestoreThatFailsLeavesTheTargetAsItWas(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: db}})
		s.Stop()
		target := store.Config{Dir: s.Options().Data, Postgres: db}
		if db != "" {
			_, err := connect(t, target).ExecContext(t.Context(), `CREATE TABLE theirs AS SELECT 'mine' AS text`)
			must(t, err)
		}
		before := contents(t, target)
		data, err := os.ReadFile("testdata/format-3.backup")
		must(t, err)
		for says, faulty := range map[string][]byte{
			"the table workflows": rewritten(t, data, "workflows", func(*backup.Header) {}),
			"newer Weir":          rewritten(t, data, "", func(h *backup.Header) { h.Schema = 1 << 20 }),
			"give --key-file":     rewritten(t, data, "", func(h *backup.Header) { h.Key = "" }),
			"not those of its":    rewritten(t, data, "", func(h *backup.Header) { h.Tables[0].Name = "other" }),
		} {
			if err := restore(t, target, faulty); err == nil || !strings.Contains(err.Error(), says) {
				t.Errorf("got %v, want %q", err, says)
			}
		}
		if left, _ := filepath.Glob(filepath.Join(target.Dir, "*.*.*")); !slices.Equal(contents(t, target), before) || left != nil {
			t.Errorf("the database changed, or these were left: %s", left)
		}
		s.Start()
		s.Stop()

		must(t, restore(t, target, data))
		copied, err := store.Backup(t.Context(), target, &bytes.Buffer{}, true)
		if old, _ := filepath.Glob(filepath.Join(target.Dir, "secret.key.until-*")); err != nil || len(old) != 1 || slices.Contains(copied.LeftOut, "theirs") != (db != "") {
			t.Errorf("%v, with the old keys %s and the other tables %s", err, old, copied.LeftOut)
		}
	})
}

func TestABackupOfAnOlderSchemaLeavesItAloneAndIsMigratedWhenRestored(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		old := store.Config{Dir: t.TempDir(), Key: "the key of the stored test databases"}
		dump, err := os.ReadFile("testdata/format-1.sql")
		must(t, err)
		_, err = connect(t, old).ExecContext(t.Context(), string(dump))
		must(t, err)
		before := contents(t, old)
		var taken bytes.Buffer
		if _, err := store.Backup(t.Context(), old, &taken, false); err != nil || !slices.Equal(before, contents(t, old)) {
			t.Fatalf("%v, or the source changed", err)
		}
		config := server.Config{Data: t.TempDir(), DB: db, Key: old.Key}
		must(t, restore(t, store.Config{Dir: config.Data, Postgres: db, Key: old.Key}, taken.Bytes()))
		s := servertest.Start(t, servertest.Options{Config: config})
		agree(s.Client)
		s.Await(s.Get("/api/v1/runs?workflow=order").String("items.0.id"), "completed").Has("outputs.loud", `"LIVE HIDDEN-VALUE"`)
	})
}

func TestTheKeyAndAPasswordAreChangedBesideAServer(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, db string) {
		p := spawnWithKeyFile(t, db)
		reset := func(succeeds bool, says, user, password string) {
			weir(p, succeeds, says, password, "reset-password", user, "--data", p.Data, "--db", db)
		}
		p.Do("PUT /api/v1/secrets/KEY", `{"value": "hidden-value"}`).Is(http.StatusOK)
		p.Publish(`{id: w, nodes: {loud: {type: text_processor, config: {text: "${{ secrets.KEY }}", operation: uppercase}}}, outputs: {v: loud.text}}`)
		p.Do("POST /api/v1/users", `{"name": "ada", "password": "a long password", "roles": ["admin"]}`).Is(http.StatusCreated)
		_, err := connect(t, store.Config{Dir: p.Data, Postgres: db}).ExecContext(t.Context(), `UPDATE users SET disabled = true`) // No route would.
		must(t, err)
		reset(false, "The admins are: ada.", "admin", "the second password")
		reset(true, "enabled again", "Ada", "the second password\r\n")
		ada := p.SignIn("ada", "the second password")
		ada.Get("/api/v1/users")
		reset(true, "signed out", "ada", "the third password\n")
		ada.Do("GET /api/v1/users", nil).Is(http.StatusUnauthorized)
		p.SignIn("ada", "the third password").Get("/api/v1/audit?action=user.reset_password").Has("items.#", "2")

		weir(p, true, "Earlier backups", "", "rotate-key", "--data", p.Data, "--db", db)
		p.Run("w", "{}").Has("outputs.v", `"HIDDEN-VALUE"`)
		p.Crash()
		key := filepath.Join(p.Data, "secret.key")
		old, _ := filepath.Glob(key + ".until-*")
		must(t, os.Rename(key, key+".next"))
		must(t, os.Rename(old[0], key))
		p.Start() // As after a crash between the database's change and the file's.
		p.Run("w", "{}").Has("outputs.v", `"HIDDEN-VALUE"`)
		p.Get("/api/v1/audit?action=key.rotate").Has("items.#", "1")
		if _, err := os.Stat(key + ".next"); err == nil {
			t.Error("the new key has not taken its name")
		}
	})
}
