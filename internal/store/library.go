package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Library holds the documents that workflows search. It implements [engine.Documents].
type Library struct {
	read     Queries
	write    func(context.Context, func(*Tx) error) error
	postgres bool
}

// Library returns the store's own.
func (s *Store) Library() *Library { return &Library{s.Queries, s.Write, s.Shared()} }

// LibraryInMemory returns one that lasts until it is closed, and searches as a server's does.
func LibraryInMemory() (_ *Library, closeIt func() error, err error) {
	schema, err := migrationFiles.ReadFile("migrations/00005_passages.sql")
	if err != nil {
		return nil, nil, err
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, nil, err
	}
	db.SetMaxOpenConns(1)
	if _, err := db.Exec(sqliteWords.Replace(string(schema))); err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	write := func(_ context.Context, change func(*Tx) error) error {
		tx, err := db.Begin()
		if err != nil {
			return err
		}
		if err := change(&Tx{Queries: Queries{sql: tx}, Context: context.Background()}); err != nil {
			return errors.Join(err, tx.Rollback())
		}
		return tx.Commit()
	}
	return &Library{read: Queries{sql: uninterrupted{db}}, write: write}, db.Close, nil
}

// uninterrupted keeps a cancelled run from costing the one connection, which holds the data.
type uninterrupted struct{ statements }

func (u uninterrupted) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return u.statements.QueryContext(context.WithoutCancel(ctx), query, args...)
}

// Put replaces documents, all or none.
func (l *Library) Put(ctx context.Context, collection string, documents []node.Document) (replaced int, err error) {
	rows := make([][][]any, len(documents))
	for i, d := range documents {
		if rows[i], err = passageRows(collection, d); err != nil {
			return 0, err
		}
	}
	err = l.write(ctx, func(tx *Tx) error {
		replaced = 0
		s := steps{tx.Lock("collection " + collection)}
		for i, d := range documents {
			s.do(func() error {
				removed, err := tx.exec(`DELETE FROM passages WHERE collection = $1 AND document_id = $2`, collection, d.ID)
				replaced += int(min(removed, 1))
				return err
			})
			for _, row := range rows[i] {
				s.exec(tx, `INSERT INTO passages (collection, document_id, chunk, model, vector, words, body, source) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, row...)
			}
		}
		return s.err
	})
	return replaced, err
}

func passageRows(collection string, d node.Document) (rows [][]any, err error) {
	source, err := value.Marshal(d.Source)
	for chunk, text := range d.Passages {
		var vector []byte
		if d.Vectors != nil {
			vector = packVector(d.Vectors[chunk])
		}
		rows, source = append(rows, []any{collection, d.ID, chunk, d.Model, vector, indexed(d.Title + "\n" + text), []byte(text), source}), nil
	}
	return rows, err
}

// EmbeddedBy hops from one model to the next in the index, since DISTINCT would read all of it.
func (l *Library) EmbeddedBy(ctx context.Context, collection string) ([]string, error) {
	return all(ctx, l.read, scanText, `WITH RECURSIVE found (model) AS (
			SELECT min(model) FROM passages WHERE collection = $1
			UNION ALL SELECT (SELECT min(model) FROM passages WHERE collection = $1 AND model > found.model) FROM found WHERE found.model IS NOT NULL
		) SELECT model FROM found WHERE model IS NOT NULL`, collection)
}

func (l *Library) passage(ctx context.Context, serial int64) (node.Match, error) {
	return one(ctx, l.read, func(scan scanner) (m node.Match, err error) {
		var text, source []byte
		if err := scan(&m.Chunk, &text, &source); err != nil {
			return m, err
		}
		m.Text = string(text)
		err = value.Unmarshal(source, &m.Source)
		return m, err
	}, `SELECT p.chunk, p.body, head.source FROM passages p
		JOIN passages head ON head.collection = p.collection AND head.document_id = p.document_id AND head.chunk = 0 WHERE p.serial = $1`, serial)
}
