package servertest

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/s2"
)

// Database connects to the server's own, until the test ends.
func (s *Server) Database() *sql.DB {
	s.T.Helper()
	driver, address := "pgx", s.options.DB
	if address == "" {
		driver, address = "sqlite", filepath.Join(s.options.Data, "weir.db")+"?_pragma=busy_timeout(10000)"
	}
	db, err := sql.Open(driver, address)
	must(s.T, err)
	db.SetMaxIdleConns(0)
	s.T.Cleanup(func() { db.Close() })
	return db
}

// Stored returns all that somebody with the database, and without its key, could read.
func (s *Server) Stored() string {
	s.T.Helper()
	db, tables := s.Database(), `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`
	db.SetMaxIdleConns(1) // A connection for each table would take most of the time.
	defer db.Close()
	if s.options.DB == "" {
		tables = `SELECT name FROM sqlite_schema WHERE type = 'table'`
	}
	var all strings.Builder
	for _, table := range s.cells(db, tables) {
		if table == "processes" || table == "run_tallies" { // They change by themselves, and hold none of a run's data.
			continue
		}
		for _, cell := range s.cells(db, `SELECT * FROM `+table) {
			fmt.Fprintln(&all, cell)
			if table == "journal" && cell != "" { // Its first byte says where the rest is.
				lines, _ := s2.Decode(nil, []byte(cell[1:])) // Not every column is compressed.
				all.Write(lines)
			}
		}
	}
	return all.String()
}

func (s *Server) cells(db *sql.DB, query string) (cells []string) {
	rows, err := db.QueryContext(context.Background(), query)
	must(s.T, err)
	defer rows.Close()
	columns, err := rows.Columns()
	must(s.T, err)
	row := make([]any, len(columns))
	for i := range row {
		row[i] = &sql.NullString{}
	}
	for rows.Next() {
		must(s.T, rows.Scan(row...))
		for _, cell := range row {
			cells = append(cells, cell.(*sql.NullString).String)
		}
	}
	must(s.T, rows.Err())
	return cells
}
