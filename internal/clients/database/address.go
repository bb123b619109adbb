// Package database runs one statement at a time on a user's own Postgres, MySQL or SQLite.
package database

import (
	"cmp"
	"context"
	"crypto/tls"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // Its driver.

	"github.com/weirflow/weir/node"
)

type dialect string

const (
	postgres dialect = "postgres"
	maria    dialect = "mysql"
	sqlite   dialect = "sqlite"

	mostConnections = 4
)

var dialects = map[string]dialect{"postgres": postgres, "postgresql": postgres, "mysql": maria, "mariadb": maria, "sqlite": sqlite}

// options are all that an address may have. A driver's others name files, sockets and services of this machine.
var options = map[dialect][]string{
	postgres: {"sslmode", "search_path", "application_name", "channel_binding"},
	maria:    {"sslmode"},
	sqlite:   {"create"},
}

// Address is one that has been checked. No error repeats it, since it holds a password.
type Address struct {
	dialect dialect
	url     *url.URL
}

// ParseAddress takes postgres://…, mysql://… or sqlite:PATH.
func ParseAddress(text string) (Address, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || dialects[u.Scheme] == "" {
		return Address{}, errors.New("it is not postgres://USER:PASSWORD@HOST/NAME, the same with mysql://, or sqlite:PATH. In a password, write @ / # ? % as %40 %2F %23 %3F %25")
	}
	a := Address{dialects[u.Scheme], u}
	for name := range u.Query() {
		if !slices.Contains(options[a.dialect], name) {
			return a, fmt.Errorf("it has the option %.40q, and may have only %s", name, strings.Join(options[a.dialect], ", "))
		}
	}
	switch mode := u.Query().Get("sslmode"); {
	case a.dialect == sqlite && a.path() == "":
		return a, errors.New("it names no file")
	case a.dialect != sqlite && (u.Hostname() == "" || strings.ContainsAny(u.Host, "/,") || u.User.Username() == "" || len(u.Path) < 2):
		return a, errors.New("it needs a user, one host and a database's name")
	case !slices.Contains([]string{"", "disable", "prefer", "require", "verify-full"}, mode):
		return a, errors.New("its sslmode is none of disable, prefer, require and verify-full")
	}
	return a, nil
}

// HasPassword reports whether the address is a secret.
func (a Address) HasPassword() bool {
	password, _ := a.url.User.Password()
	return password != ""
}

func (a Address) path() string {
	path, _ := url.PathUnescape(a.url.Opaque)
	return path + a.url.Host + a.url.Path
}

// Open connects only when it is first used. Its connections go through the dialer.
func Open(a Address, dialer node.Dialer, readOnly bool) (*DB, error) {
	var connector driver.Connector
	var err error
	switch a.dialect {
	case sqlite:
		return a.openFile(readOnly)
	case postgres:
		connector, err = a.postgres(dialer)
	case maria:
		connector, err = a.maria(dialer)
	}
	if err != nil {
		return nil, node.Invalid("The database's address cannot be used.")
	}
	return newDB(a.dialect, sql.OpenDB(connector), readOnly), nil
}

func (a Address) hostAndPort(usual string) string {
	return net.JoinHostPort(a.url.Hostname(), cmp.Or(a.url.Port(), usual))
}

// postgres spells out all that the driver would take from Weir's own environment and home folder.
func (a Address) postgres(dialer node.Dialer) (driver.Connector, error) {
	u, query := *a.url, a.url.Query()
	query.Set("sslmode", cmp.Or(query.Get("sslmode"), "prefer"))
	for _, name := range []string{"passfile", "sslcert", "sslkey", "sslrootcert", "options"} {
		query.Set(name, "")
	}
	u.Host, u.RawQuery = a.hostAndPort("5432"), query.Encode()
	config, err := pgx.ParseConfig(u.String())
	if err != nil {
		return nil, err
	}
	config.Password, _ = u.User.Password()
	config.DialFunc, config.DefaultQueryExecMode = dialer.DialContext, pgx.QueryExecModeDescribeExec
	config.LookupFunc = func(_ context.Context, host string) ([]string, error) { return []string{host}, nil } // The guard resolves it.
	return stdlib.GetConnector(*config), nil
}

func (a Address) maria(dialer node.Dialer) (driver.Connector, error) {
	config := mysql.NewConfig()
	config.User, config.Net, config.Addr, config.DBName = a.url.User.Username(), "tcp", a.hostAndPort("3306"), a.url.Path[1:]
	config.Passwd, _ = a.url.User.Password()
	config.DialFunc, config.Logger, config.ClientFoundRows = dialer.DialContext, &mysql.NopLogger{}, true
	if mode := cmp.Or(a.url.Query().Get("sslmode"), "prefer"); mode != "disable" {
		config.TLS = &tls.Config{ServerName: a.url.Hostname(), InsecureSkipVerify: mode != "verify-full"} //nolint:gosec // As Postgres defines these modes.
		config.AllowFallbackToPlaintext = mode == "prefer"
	}
	return mysql.NewConnector(config)
}

// openFile creates none unless asked, so that a slip in its name is no empty database.
func (a Address) openFile(readOnly bool) (*DB, error) {
	path, err := filepath.Abs(a.path())
	if err != nil {
		return nil, err
	} else if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	} else if a.url.Query().Get("create") != "true" || readOnly {
		return nil, node.Invalid("There is no file %s. To have sql_execute make it, add ?create=true.", path)
	}
	if _, err := os.Stat(filepath.Join(filepath.Dir(path), "weir.lock")); err == nil {
		return nil, errWeirs
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(5000)&_pragma=foreign_keys(1)&_txlock=immediate"}
	if readOnly {
		address.RawQuery += "&mode=ro"
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	return newDB(sqlite, db, readOnly), nil
}
