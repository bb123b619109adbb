package store

import (
	"context"
	"maps"
	"slices"
	"time"
)

// Span is the length of a chart, and that of its steps.
type Span struct{ Length, Step time.Duration }

// Spans are by name. Each has rows of its own, which are kept for its length.
var Spans = map[string]Span{
	"hour": {time.Hour, time.Minute}, "day": {24 * time.Hour, 15 * time.Minute},
	"week": {7 * 24 * time.Hour, 2 * time.Hour}, "month": {30 * 24 * time.Hour, 8 * time.Hour},
}

func (s Span) step() Time { return Time(s.Step.Microseconds()) }

func (s Span) last(now Time) Time { return now - now%s.step() }

func (s Span) first(now Time) Time { return s.last(now) - Time(s.Length.Microseconds()) + s.step() }

// Tally is what some runs did in a while.
type Tally struct {
	At                                    Time
	Started, Completed, Failed, Cancelled int64
	// Took sums the microseconds of those that ended, and Queued is the queue at its deepest.
	Took, Longest, Queued int64
}

// Add counts another in.
func (t *Tally) Add(other Tally) {
	t.Started, t.Completed, t.Failed, t.Cancelled = t.Started+other.Started, t.Completed+other.Completed, t.Failed+other.Failed, t.Cancelled+other.Cancelled
	t.Took, t.Longest, t.Queued = t.Took+other.Took, max(t.Longest, other.Longest), max(t.Queued, other.Queued)
}

// AddTallies counts each workflow's into the steps that hold a time.
func (tx *Tx) AddTallies(now Time, tallies map[string]Tally) error {
	if len(tallies) == 0 {
		return nil
	}
	s := steps{tx.Lock("tallies")} // Or two processes could each wait for a row that the other holds.
	for span := range maps.Values(Spans) {
		for id, t := range tallies {
			s.exec(tx, `INSERT INTO run_tallies AS t VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (step, workflow_id, at) DO UPDATE SET
				started = t.started + $4, completed = t.completed + $5, failed = t.failed + $6, cancelled = t.cancelled + $7, took = t.took + $8,
				longest = CASE WHEN t.longest > $9 THEN t.longest ELSE $9 END, queued = CASE WHEN t.queued > $10 THEN t.queued ELSE $10 END`,
				span.step(), id, span.last(now), t.Started, t.Completed, t.Failed, t.Cancelled, t.Took, t.Longest, t.Queued)
		}
		s.exec(tx, `DELETE FROM run_tallies WHERE step = $1 AND at < $2`, span.step(), span.first(now))
	}
	return s.err
}

// Tallies has one for each step of the span that ends now, oldest first.
func (q Queries) Tallies(ctx context.Context, workflowID string, span Span, now Time) ([]Tally, error) {
	stored, err := all(ctx, q, func(scan scanner) (t Tally, err error) {
		err = scan(&t.At, &t.Started, &t.Completed, &t.Failed, &t.Cancelled, &t.Took, &t.Longest, &t.Queued)
		return t, err
	}, `SELECT at, started, completed, failed, cancelled, took, longest, queued FROM run_tallies WHERE step = $1 AND workflow_id = $2 AND at >= $3`,
		span.step(), workflowID, span.first(now))
	var tallies []Tally
	for at := span.first(now); at <= now; at += span.step() {
		if i := slices.IndexFunc(stored, func(t Tally) bool { return t.At == at }); i >= 0 {
			tallies = append(tallies, stored[i])
		} else {
			tallies = append(tallies, Tally{At: at})
		}
	}
	return tallies, err
}
