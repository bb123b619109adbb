package store

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// pipeline is a Postgres transaction whose statements wait until one's result is needed, and
// then travel together. A run's commit thus takes two round trips, however much it writes.
type pipeline struct {
	conn    *sql.Conn
	waiting pgx.Batch
	// journal is nil unless its statement waits.
	journal *journalColumns
}

type journalColumns struct {
	runID                          []string
	first, last, firstJob, lastJob []int64
	shown, sealed                  [][]byte
}

// addRow has all the journal rows that travel together share a statement, since starting one costs more than a row.
func (p *pipeline) addRow(runID string, r row, shown, sealed []byte) {
	j := p.journal
	if j == nil {
		j = &journalColumns{}
		p.journal = j
		p.queue(`INSERT INTO journal SELECT * FROM unnest($1::text[], $2::int8[], $3::int8[], $4::int8[], $5::int8[], $6::bytea[], $7::bytea[])`,
			&j.runID, &j.first, &j.last, &j.firstJob, &j.lastJob, &j.shown, &j.sealed)
	}
	j.runID, j.first, j.last = append(j.runID, runID), append(j.first, r.first), append(j.last, r.last)
	j.firstJob, j.lastJob = append(j.firstJob, int64(r.firstJob)), append(j.lastJob, int64(r.lastJob))
	j.shown, j.sealed = append(j.shown, shown), append(j.sealed, sealed)
}

func (p *pipeline) queue(query string, args ...any) *pgx.QueuedQuery {
	return p.waiting.Queue(postgresWords.Replace(query), args...)
}

func (p *pipeline) send(ctx context.Context) error {
	batch := p.waiting
	if p.waiting, p.journal = (pgx.Batch{}), nil; batch.Len() == 0 {
		return nil
	}
	return p.conn.Raw(func(conn any) error { return conn.(*stdlib.Conn).Conn().SendBatch(ctx, &batch).Close() })
}

type rowsChanged int64

func (n rowsChanged) RowsAffected() (int64, error) { return int64(n), nil }
func (rowsChanged) LastInsertId() (int64, error)   { return 0, errors.ErrUnsupported }

func (p *pipeline) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	var changed rowsChanged
	p.queue(query, args...).Exec(func(tag pgconn.CommandTag) error {
		changed = rowsChanged(tag.RowsAffected())
		return nil
	})
	err := p.send(ctx)
	return changed, err
}

func (p *pipeline) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if err := p.send(ctx); err != nil {
		return nil, err
	}
	return p.conn.QueryContext(ctx, postgresWords.Replace(query), args...)
}

// transact gives each write its own transaction, since Postgres shares syncs by itself.
func (s *Store) transact(ctx context.Context, change func(*Tx) error) (tx *Tx, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestWrite)
	defer cancel()
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return nil, failure(err)
	}
	defer conn.Close() // The pool drops one that is left in a transaction.
	const deadlock, attempts = "40P01", 5
	for range attempts {
		p := &pipeline{conn: conn}
		p.queue("BEGIN")
		tx = &Tx{Context: ctx, Queries: Queries{s, p}, shared: true}
		if err = tx.run(change); err == nil {
			p.queue("COMMIT").Exec(func(tag pgconn.CommandTag) error {
				if tag.String() != "COMMIT" {
					return pgx.ErrTxCommitRollback
				}
				return nil
			})
			if err = failure(p.send(ctx)); err == nil {
				return tx, nil
			}
		}
		_, _ = conn.ExecContext(ctx, "ROLLBACK")
		if cause, ok := errors.AsType[*pgconn.PgError](err); !ok || cause.Code != deadlock {
			break
		}
	}
	return nil, err
}
