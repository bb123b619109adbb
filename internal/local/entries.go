package local

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/node"
)

// entries last as long as their runner. Its forms are those that its workflows declare.
type entries struct {
	mu sync.Mutex
	// forms is replaced, and never changed.
	forms map[string]*forms.Form
	// rows are by number, from 1. A deleted one is nil.
	rows    []*node.Entry
	numbers map[string]int64
}

func (e *entries) declare(declared map[string]*forms.Form) {
	if len(declared) == 0 {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	all := maps.Collect(maps.All(e.forms))
	maps.Copy(all, declared)
	e.forms = all
}

func (e *entries) Forms(context.Context) (map[string]*forms.Form, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.forms, nil
}

func (e *entries) at(number int64) *node.Entry {
	if number < 1 || number > int64(len(e.rows)) {
		return nil
	}
	return e.rows[number-1]
}

func (e *entries) Entry(_ context.Context, id string) (*node.Entry, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.at(e.numbers[id]), nil
}

func (e *entries) EntryAt(_ context.Context, number int64) (*node.Entry, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.at(number), nil
}

func (e *entries) ScanEntries(_ context.Context, formID string, visit func(int64, node.Entry)) error {
	e.mu.Lock()
	rows := slices.Clone(e.rows)
	e.mu.Unlock()
	for i, entry := range rows {
		if entry != nil && entry.FormID == formID {
			visit(int64(i+1), *entry)
		}
	}
	return nil
}

// commit fires no trigger, since only a server has published workflows.
func (e *entries) commit(change forms.Change) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	number := e.numbers[change.Entry().ID]
	switch stored := e.at(number); {
	case change.Before == nil:
		e.rows = append(e.rows, change.After)
		e.numbers[change.After.ID] = int64(len(e.rows))
	case stored == nil || stored.Revision != change.Before.Revision:
		return engine.ErrChanged
	default:
		e.rows[number-1] = change.After
	}
	return nil
}
