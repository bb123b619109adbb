package store

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/weirflow/weir/internal/engine"
)

// term makes "Order=4711" and "order 4711" the same search.
func term(text string) string {
	words := strings.FieldsFunc(cases.Fold().String(norm.NFC.String(text)), func(r rune) bool { return r == '=' || unicode.IsSpace(r) })
	return strings.Join(words, " ")
}

// relabelling brings the index in line with a run's labels.
type relabelling struct {
	labels []engine.Label
	terms  []string
}

// relabel returns nil unless the batch changes the run's labels.
func relabel(run *Run, batch *engine.Batch) *relabelling {
	if len(batch.Labels) == 0 && (batch.Plan == nil || len(batch.Plan.Labels) == 0) {
		return nil
	}
	if run.indexed == nil {
		stored, _ := run.Summary() // A new run has none.
		run.indexed = &relabelling{labels: stored.Labels}
	}
	if slices.Equal(run.indexed.labels, batch.Labels) {
		return nil
	}
	r := &relabelling{labels: batch.Labels}
	for _, label := range r.labels {
		r.terms = append(r.terms, term(label.Name+" "+label.Value), term(label.Value))
	}
	return r
}

func (tx *Tx) indexLabels(c *Commit) error {
	if c.relabelling == nil {
		return nil
	}
	var s steps
	if len(c.run.indexed.labels) > 0 {
		s.exec(tx, `DELETE FROM run_labels WHERE run_id = $1`, c.run.ID)
	}
	for _, term := range c.relabelling.terms {
		s.exec(tx, `INSERT INTO run_labels VALUES ($1, $2) ON CONFLICT DO NOTHING`, term, c.run.ID)
	}
	tx.After(func() { c.run.indexed = c.relabelling })
	return s.err
}

// byLabels returns what to select runs from, and the column that orders them.
func (c *conditions) byLabels(labels []string, leader int) (from, id string) {
	if from, id = "runs", "id"; leader != noLabel {
		from, id = "run_labels led CROSS JOIN runs", "led.run_id"
	}
	for i, label := range labels {
		if i == leader {
			c.add("id = led.run_id AND led.term = ?", term(label))
		} else { // Postgres would turn an EXISTS into a join, and pick its own leader.
			c.add("(SELECT 1 FROM run_labels WHERE term = ? AND run_id = "+id+") = 1", term(label))
		}
	}
	return from, id
}

// noLabel leads a search when the rest of its filter does.
const noLabel = -1

// rarest returns the index of the label that should lead a search, which then reads only the runs
// that have it. Of the labels and the rest of the filter, it is the one whose newest runs reach furthest back.
func (q Queries) rarest(ctx context.Context, f RunFilter) (leader int, err error) {
	if len(f.Labels) == 0 {
		return noLabel, nil
	}
	var furthest string
	for i := range f.Labels {
		alone := RunFilter{Labels: f.Labels[i : i+1], Since: f.Since, Until: f.Until, Before: f.Before, Unlisted: true}
		reach, err := q.reach(ctx, alone, 0)
		if err != nil || reach == "" {
			return i, err
		} else if i == 0 || reach < furthest {
			leader, furthest = i, reach
		}
	}
	f.Labels = nil
	if reach, err := q.reach(ctx, f, noLabel); err != nil || reach < furthest {
		return noLabel, err
	}
	return leader, nil
}

// reach gives the id of the run that follows a sample of a search's newest, or "" if it has so few.
func (q Queries) reach(ctx context.Context, f RunFilter, leader int) (string, error) {
	const sample = 200
	var c conditions
	f.Limit = 1
	query := `SELECT id` + c.runs(f, leader) + ` OFFSET ` + strconv.Itoa(sample)
	ids, err := all(ctx, q, scanText, query, c.args...)
	if len(ids) == 0 {
		return "", err
	}
	return ids[0], err
}
