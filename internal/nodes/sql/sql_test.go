package sql_test

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/server"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

type db struct {
	t             *testing.T
	app           *weir.App
	kind, address string
}

func open(t *testing.T, kind, address string, allow ...string) db {
	app, err := weir.Open(weir.Config{AllowHosts: allow})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { app.Close() })
	return db{t, app, kind, address}
}

// run gives an output as JSON, or the failure's code and message. On Postgres, each ? becomes $N.
func (d db) run(nodeType, output, query string, settings ...any) string {
	for n := 1; d.kind == "postgres" && strings.Contains(query, "?"); n++ {
		query = strings.Replace(query, "?", "$"+value.Text(int64(n)), 1)
	}
	config := value.ObjectOf(append(settings, "database", d.address, "query", query)...)
	w, err := workflow.Parse("w.json", []byte(value.JSON(value.ObjectOf("confirm", false,
		"nodes", value.ObjectOf("sql", value.ObjectOf("type", nodeType, "config", config)), "outputs", value.ObjectOf("it", "sql."+output)))))
	if err != nil {
		d.t.Fatal(err)
	}
	run, err := d.app.Run(d.t.Context(), w, weir.Input{})
	if failure, failed := errors.AsType[*weir.Failure](err); failed {
		return failure.Code + ": " + failure.Message
	} else if err != nil {
		return err.Error()
	}
	return value.JSON(run.Outputs.Get("it"))
}

func (d db) query(query string, parameters ...any) string {
	return d.run("sql_query", "rows", query, "parameters", append([]any{}, parameters...))
}

func (d db) execute(query string, parameters ...any) string {
	return d.run("sql_execute", "changed", query, "parameters", append([]any{}, parameters...))
}

func (d db) is(got, want string) {
	d.t.Helper()
	if start, isStart := strings.CutSuffix(want, "…"); got != want && (!isStart || !strings.HasPrefix(got, start)) {
		d.t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func mariaDB(t *testing.T) string {
	address, err := url.Parse(os.Getenv("WEIR_TEST_MARIADB"))
	if err != nil || address.Host == "" {
		testkit.Unavailable(t, "MariaDB (export WEIR_TEST_MARIADB=$(.ci/mariadb))")
	}
	admin, name := open(t, "mysql", address.String(), "127.0.0.1"), "weir_"+strings.ToLower(rand.Text())
	admin.is(admin.execute("CREATE DATABASE "+name), "1")
	address.Path = name
	return address.String()
}

func sqliteFile(t *testing.T) string {
	return "sqlite:" + filepath.Join(t.TempDir(), "shop.db") + "?create=true"
}

func onEach(t *testing.T, test func(db)) {
	for kind, address := range map[string]func(*testing.T) string{"postgres": func(t *testing.T) string { return testkit.Postgres(t) }, "mysql": mariaDB, "sqlite": sqliteFile} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			d := open(t, kind, address(t), "127.0.0.1")
			d.is(d.execute("CREATE TABLE orders (id BIGINT PRIMARY KEY, name VARCHAR(99), price DECIMAL(30, 2), day DATE)"), "0")
			test(d)
		})
	}
}

func TestValuesAreBoundAndComeBackWhole(t *testing.T) {
	testkit.Covers(t, "DUR-14")
	onEach(t, func(d db) {
		const name = `Größe'); DROP TABLE orders; -- \ "x" ? $1 😀`
		d.is(d.execute("INSERT INTO orders VALUES (?, ?, ?, ?), (?, ?, ?, ?)", 9007199254740993, name, 19.9, "2030-01-31", "2", 7, nil, nil), "2")
		d.is(d.query("SELECT * FROM orders WHERE id > ? ORDER BY id", 1),
			`[{"id":2,"name":"7","price":null,"day":null},{"id":9007199254740993,"name":`+value.JSON(name)+`,"price":19.9,"day":"2030-01-31"}]`)
		d.is(d.query("SELECT id FROM orders WHERE id = ?", 9007199254740992), "[]")
		d.is(d.execute("UPDATE orders SET name = '7'"), "2")
		d.is(d.run("sql_execute", "rows", "DELETE FROM orders WHERE id = 2 RETURNING name"), `[{"name":"7"}]`)
		d.is(d.query("SELECT id, id FROM orders"), "sql_failed: Two columns…")
		d.is(d.query("SELECT nothing FROM orders"), "sql_failed: The statement failed…")
		if got := d.query("SELECT id FROM orders WHERE id = ?"); strings.HasPrefix(got, "[") {
			d.t.Errorf("a placeholder with no value gave %s", got)
		}
		switch d.kind {
		case "postgres":
			d.is(d.query(`SELECT 12345678901234567890.12 AS n, '{"z":1,"a":9007199254740993}'::json AS j, ?::text[] AS a, 2 = ANY(?) AS b, ?::jsonb AS l,
				'\x00ff'::bytea AS x, '2030-01-01 02:00+02'::timestamptz AS t, 'NaN'::float AS f, ARRAY[1, NULL] AS i`, []any{`a"\`, "", nil}, []any{1, 2}, []any{1}),
				`[{"n":"12345678901234567890.12","j":{"z":1,"a":9007199254740993},"a":["a\"\\","",null],"b":true,"l":[1],"x":"AP8=","t":"2030-01-01T00:00:00Z","f":"NaN","i":[1,null]}]`)
		case "mysql":
			d.is(d.query("SELECT 12345678901234567890.12 AS n, 18446744073709551615 AS u, x'00ff' AS x"), `[{"n":"12345678901234567890.12","u":"18446744073709551615","x":"AP8="}]`)
		default:
			d.is(d.query("SELECT x'00ff' AS x, 'a' || 'b' AS t, ? AS l", []any{1}), `[{"x":"AP8=","t":"ab","l":"[1]"}]`)
		}
	})
}

func TestLimitsFailTheNodeAndChangeNothing(t *testing.T) {
	testkit.Covers(t, "DUR-15", "DUR-16")
	onEach(t, func(d db) {
		d.is(d.execute("INSERT INTO orders (id) VALUES (1), (2), (3)"), "3")
		d.is(d.run("sql_query", "count", "SELECT * FROM orders", "max_rows", 3), "3")
		d.is(d.run("sql_query", "count", "SELECT * FROM orders", "max_rows", 2), "too_many_rows…")
		d.is(d.run("sql_execute", "rows", "DELETE FROM orders RETURNING id", "max_rows", 2), "too_many_rows…")
		for _, write := range []string{"DELETE FROM orders", "DROP TABLE orders", "SELECT 1; DELETE FROM orders", "COMMIT; PRAGMA query_only = 0; DELETE FROM orders"} {
			d.is(d.query(write), "sql_failed…")
		}
		endless := map[string]string{"postgres": "SELECT pg_sleep(60)", "mysql": "SELECT SLEEP(60)", "sqlite": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"}
		d.is(d.run("sql_query", "rows", endless[d.kind], "timeout", 0.3), "timeout…")
		d.is(d.query("SELECT count(*) AS n FROM orders"), `[{"n":3}]`)
	})
}

func TestAnAddressReachesOnlyWhatItMay(t *testing.T) {
	for address, want := range map[string]string{
		"postgres://u@h/db?passfile=/etc/shadow": `the option "passfile"`,
		"postgres:///db?host=/var/run":           `the option "host"`,
		"mysql://u@h/db?allowAllFiles=true":      `the option "allowAllFiles"`,
		"postgres://u:pass/word@h/db":            "write @ / # ? %",
		"postgres://h/db":                        "needs a user",
		"sqlite:missing.db":                      "add ?create=true",
	} {
		if got := open(t, "", address).query("SELECT 1"); !strings.Contains(got, want) || strings.Contains(got, "pass/word") {
			t.Errorf("%s: %s", address, got)
		}
	}
	file := open(t, "sqlite", sqliteFile(t))
	other := filepath.Join(t.TempDir(), "other.db")
	file.is(file.execute("ATTACH ? AS other", other), "sql_failed…")
	if _, err := os.Stat(other); err == nil {
		t.Error("another file was reached")
	}
	guarded := open(t, "postgres", testkit.Postgres(t))
	guarded.is(guarded.query("SELECT 1"), "address_refused…")
}

func TestWeirsOwnDatabaseIsRefusedAndSQLNeedsItsPermission(t *testing.T) {
	testkit.OnBothDatabases(t, func(t *testing.T, own string) {
		s := servertest.Start(t, servertest.Options{Config: server.Config{DB: own}})
		addresses := []string{own}
		if own == "" {
			link := filepath.Join(t.TempDir(), "link.db")
			if err := os.Symlink(filepath.Join(s.Options().Data, "weir.db"), link); err != nil {
				t.Fatal(err)
			}
			addresses = []string{"sqlite:" + link, "sqlite:" + filepath.Join(s.Options().Data, "weir.db-journal") + "?create=true"}
		}
		for _, address := range addresses {
			source := `{id: peek, confirm: false, nodes: {sql: {type: sql_execute, config: {database: "` + address + `", query: SELECT * FROM users}}}}`
			s.Publish(source)
			s.Run("peek", "{}").Has("error.code", `"database_refused"`)
			s.User("editor"+rand.Text()[:4], "editor").Do("POST /api/v1/import", value.ObjectOf("files", []any{value.ObjectOf("name", "w.yaml", "text", strings.Replace(source, "users", "runs", 1))})).
				Is(http.StatusOK).Has("items.0.error_code", `"NODE_FORBIDDEN"`)
		}
	})
}
