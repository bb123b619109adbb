package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/klauspost/compress/s2"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/value"
)

// rowBytes is the size, before compression, at which a row is full.
const rowBytes = 64 << 10

// row holds records as lines of JSON, compressed.
type row struct {
	first, last       int64
	firstJob, lastJob int
	size              int
	shown, sealed     []byte
}

// encode numbers the records from after the given count, and returns their size.
func (s *Store) encode(runID string, before int64, records []engine.Record, mask *engine.Mask) (rows []row, size int, err error) {
	lines := make([]byte, 0, min(256*len(records), rowBytes))
	for len(records) > 0 {
		r := row{first: before + 1, firstJob: math.MaxInt32, lastJob: -1}
		whole, shown := lines[:0], []byte(nil)
		for ; len(records) > 0 && len(whole) < rowBytes; records, before = records[1:], before+1 {
			record := &records[0]
			if whole, err = appendLine(whole, record); err == nil && mask != nil {
				shown, err = appendLine(shown, mask.Record(record))
			}
			if err != nil {
				return nil, 0, err
			}
			if record.Kind == engine.Finished {
				r.firstJob, r.lastJob = min(r.firstJob, record.Job), max(r.lastJob, record.Job)
			}
		}
		r.last, r.shown, r.size, size = before, s2.Encode(nil, whole), len(whole), size+len(whole)
		if mask != nil && !bytes.Equal(shown, whole) {
			r.shown, r.sealed = s2.Encode(nil, shown), s.Seal(runID, r.shown)
		}
		rows, lines = append(rows, r), whole
	}
	return rows, size, nil
}

func appendLine(lines []byte, record *engine.Record) ([]byte, error) {
	lines, err := record.AppendJSON(lines)
	return append(lines, '\n'), err
}

func (tx *Tx) addRows(runID string, rows []row) error {
	for _, r := range rows {
		shown, shownErr := tx.spill(runID, r.shown)
		sealed, sealedErr := tx.spill(runID, r.sealed)
		if err := errors.Join(shownErr, sealedErr); err != nil {
			return err
		}
		if p, pipelined := tx.sql.(*pipeline); pipelined {
			p.addRow(runID, r, shown, sealed)
		} else if err := tx.put(`INSERT INTO journal VALUES ($1, $2, $3, $4, $5, $6, $7)`, runID, r.first, r.last, r.firstJob, r.lastJob, shown, orNull(sealed)); err != nil {
			return err
		}
	}
	return nil
}

// Event is a record with its number in the run's journal.
type Event struct {
	Number int64
	engine.Record
}

const shownRows = `SELECT first, shown, NULL FROM journal WHERE run_id = $1 `

// read decodes the rows that a query finds, and returns their size.
func (q Queries) read(ctx context.Context, query, runID string, args ...any) (events []Event, size int, err error) {
	rows, err := all(ctx, q, func(scan scanner) (r row, err error) {
		err = scan(&r.first, &r.shown, &r.sealed)
		return r, err
	}, query, append([]any{runID}, args...)...)
	if err != nil {
		return nil, 0, err
	}
	for _, r := range rows {
		lines, err := q.lines(ctx, runID, r)
		if err != nil {
			return nil, 0, fmt.Errorf("reading record %d of run %s: %w", r.first, runID, err)
		}
		for line := range bytes.Lines(lines) {
			event := Event{Number: r.first}
			if err := value.Unmarshal(line, &event.Record); err != nil {
				return nil, 0, fmt.Errorf("reading record %d of run %s: %w", r.first, runID, err)
			}
			events, r.first, size = append(events, event), r.first+1, size+len(line)
		}
	}
	return events, size, nil
}

func (q Queries) lines(ctx context.Context, runID string, r row) (data []byte, err error) {
	if r.sealed == nil {
		data, err = q.unspill(ctx, r.shown)
	} else if data, err = q.unspill(ctx, r.sealed); err == nil {
		data, err = q.store.Unseal(runID, data)
	}
	if err != nil {
		return nil, err
	}
	return s2.Decode(nil, data)
}

// Events returns some of the records that follow a number, masked. It returns
// none only if there are none.
func (q Queries) Events(ctx context.Context, runID string, after int64) ([]Event, error) {
	events, _, err := q.read(ctx, shownRows+`AND last > $2 AND first >= (SELECT max(first) FROM journal WHERE run_id = $1 AND first <= $2 + 1)
		ORDER BY first LIMIT 4`, runID, after)
	for len(events) > 0 && events[0].Number <= after {
		events = events[1:]
	}
	return events, err
}

// Event returns one record, masked.
func (q Queries) Event(ctx context.Context, runID string, number int64) (*engine.Record, error) {
	events, _, err := q.read(ctx, shownRows+`AND first <= $2 ORDER BY first DESC LIMIT 1`, runID, number)
	if err != nil {
		return nil, err
	} else if len(events) == 0 || events[len(events)-1].Number < number {
		return nil, ErrNotFound
	}
	return &events[number-events[0].Number].Record, nil
}

// FinishedJobs returns, by ordinal, the masked records of the jobs from first to last.
func (q Queries) FinishedJobs(ctx context.Context, runID string, first, last int) (map[int]*engine.Record, error) {
	events, _, err := q.read(ctx, shownRows+`AND last_job >= $2 AND first_job <= $3`, runID, first, last)
	jobs := map[int]*engine.Record{}
	for i := range events {
		if record := &events[i].Record; record.Kind == engine.Finished && record.Job >= first && record.Job <= last {
			jobs[record.Job] = record
		}
	}
	return jobs, err
}

// Unmasked returns the records that follow a number at which a commit ended,
// secrets and all, and their size. They are for the engine, and never for showing.
func (q Queries) Unmasked(ctx context.Context, runID string, after int64) ([]engine.Record, int, error) {
	events, size, err := q.read(ctx, `SELECT first, shown, sealed FROM journal WHERE run_id = $1 AND first > $2 ORDER BY first`, runID, after)
	records := make([]engine.Record, len(events))
	for i := range events {
		records[i] = events[i].Record
	}
	return records, size, err
}

// Snapshot returns a run's snapshot, or nil, and the number of records that it stands for.
func (q Queries) Snapshot(ctx context.Context, runID string) (snapshot []byte, records int64, err error) {
	sealed, err := one(ctx, q, func(scan scanner) (sealed []byte, err error) {
		err = scan(&sealed, &records)
		return sealed, err
	}, `SELECT sealed, records FROM snapshots WHERE run_id = $1 AND format = $2`, runID, engine.SnapshotFormat)
	if errors.Is(err, ErrNotFound) {
		return nil, 0, nil
	} else if err == nil {
		snapshot, err = q.store.unpack(runID, sealed)
	}
	return snapshot, records, err
}

func (s *Store) pack(runID string, data []byte) []byte { return s.Seal(runID, s2.Encode(nil, data)) }

func (s *Store) unpack(runID string, sealed []byte) ([]byte, error) {
	data, err := s.Unseal(runID, sealed)
	if err != nil {
		return nil, err
	}
	return s2.Decode(nil, data)
}
