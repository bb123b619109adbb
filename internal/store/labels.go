package store

import (
	"slices"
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

// byLabels returns what to select runs from, and the column that orders them. The
// first label leads, so that a search reads only the runs that have it.
func (c *conditions) byLabels(labels []string) (from, id string) {
	if len(labels) == 0 {
		return "runs", "id"
	}
	c.add("id = led.run_id AND led.term = ?", term(labels[0]))
	for _, label := range labels[1:] {
		c.add("EXISTS (SELECT 1 FROM run_labels WHERE term = ? AND run_id = runs.id)", term(label))
	}
	return "run_labels led CROSS JOIN runs", "led.run_id"
}
