package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Entries are the host's. They are written to by [Effects] alone. What is not there is nil.
type Entries interface {
	Forms(ctx context.Context) (map[string]*forms.Form, error)
	Entry(ctx context.Context, id string) (*node.Entry, error)
	EntryAt(ctx context.Context, number int64) (*node.Entry, error)
	ScanEntries(ctx context.Context, formID string, visit func(number int64, entry node.Entry)) error
}

// Cause is a trigger whose run has led to another. It is not fired again by
// anything that follows from it, so no chain of triggers is endless.
type Cause struct {
	Topic      string `json:"topic"`
	WorkflowID string `json:"workflow_id"`
	NodeID     string `json:"node_id"`
}

// entries is a call as its node's way to them.
type entries struct {
	*call
	rehearsing bool
}

func (e entries) Rehearsal() node.Entries { return entries{e.call, true} }

func (e entries) host() Entries { return e.driver.engine.Entries }

// form finds one that is stored, or else that a draft declares and has not yet published.
func (e entries) form(id string) (form *forms.Form, stored bool, err error) {
	known, err := e.host().Forms(e.driver.ctx)
	declared := e.driver.plan.Forms[id]
	switch {
	case err != nil:
		return nil, false, e.unavailable("entries", err)
	case declared != nil && (known[id] == nil || e.rehearsing):
		return declared, false, nil
	case known[id] == nil:
		return nil, false, forms.Missing(id, slices.Sorted(maps.Keys(known)))
	}
	return known[id], true, nil
}

func (e entries) Form(id string) (node.EntryForm, error) {
	form, _, err := e.form(id)
	if err != nil {
		return node.EntryForm{}, err
	}
	return form.EntryForm, nil
}

func (e entries) Load(id string) (node.Entry, error) {
	entry, _, err := e.load(id)
	return entry, err
}

func (e entries) rehearsalKey(id string) node.MemoryKey {
	return node.MemoryKey{Scope: node.ScopeExecution, ScopeID: e.RunID, Key: "rehearsed entry " + id}
}

// samplePrefix starts the id of an entry that was never stored.
const samplePrefix = "sample-"

// rehearsed has no version if this run has rehearsed nothing on the entry.
func (e entries) rehearsed(id string) (Remembered, error) {
	_, unlock := (*recorder)(e.call).locked()
	scratch := e.driver.Scratch
	unlock()
	if key := e.rehearsalKey(id); CheckMemoryKey(key) != nil {
		return Remembered{}, forms.NoEntry("There is no entry %.80q.", id)
	} else if scratch {
		return (*memory)(e.call).recall(key)
	}
	return Remembered{}, nil
}

// adopt has a test take over another run's sample, which a pin, a rerun or a parent has given it.
func (e entries) adopt(given *value.Object) error {
	var sample node.Entry
	if !e.Test || !strings.HasPrefix(given.Text("id"), samplePrefix) {
		return nil
	} else if err := value.Decode(given, &sample); err != nil {
		return forms.NoEntry("The sample is not a whole entry: %v.", err)
	}
	step := "adopt " + sample.ID
	_, err := e.untilUnrivalled(step, func() (any, error) {
		if held, err := e.rehearsed(sample.ID); err != nil || held.Version != "" {
			return nil, e.unavailable("entries", err)
		}
		return e.commit(step, forms.Change{After: &sample}, true)
	})
	return err
}

func (e entries) load(id string) (_ node.Entry, rehearsed bool, err error) {
	var entry *node.Entry
	held, err := e.rehearsed(id)
	if rehearsed = held.Version != ""; rehearsed {
		err = value.Decode(held.Value, &entry)
	} else if err == nil {
		entry, err = e.host().Entry(e.driver.ctx, id)
	}
	if err != nil {
		return node.Entry{}, false, e.unavailable("entries", err)
	} else if entry == nil {
		return node.Entry{}, false, forms.NoEntry("There is no entry %.80q. It may have been deleted.", id)
	}
	return *entry, rehearsed, nil
}

func (e entries) Scan(formID string, visit func(int64, node.Entry)) error {
	return e.unavailable("entries", e.host().ScanEntries(e.driver.ctx, formID, visit))
}

func (e entries) At(number int64) (node.Entry, bool, error) {
	entry, err := e.host().EntryAt(e.driver.ctx, number)
	if entry == nil {
		return node.Entry{}, false, e.unavailable("entries", err)
	}
	return *entry, true, nil
}

func (e entries) Create(step, formID string, values *value.Object) (node.Entry, error) {
	return e.write(step, func() (forms.Change, bool, error) {
		form, stored, err := e.form(formID)
		if err != nil {
			return forms.Change{}, false, err
		} else if !stored && !e.rehearsing {
			return forms.Change{}, false, &node.Error{Code: "no_form", Message: fmt.Sprintf("The form %q is not stored. Publish the workflow that declares it.", formID)}
		}
		filled, err := form.Fill(e.redacted(values))
		id := NewID()
		if e.rehearsing {
			id = samplePrefix + id
		}
		return forms.Creation(id, formID, filled, e.Now()), false, err
	})
}

func (e entries) Update(step, id string, values *value.Object) (node.Entry, error) {
	return e.write(step, func() (forms.Change, bool, error) {
		before, rehearsed, err := e.load(id)
		if err != nil {
			return forms.Change{}, false, err
		}
		form, _, err := entries{e.call, e.rehearsing || rehearsed}.form(before.FormID)
		if err != nil {
			return forms.Change{}, false, err
		}
		patched, err := form.Patch(before.Values, e.redacted(values))
		return forms.Update(before, patched, e.Now()), rehearsed, err
	})
}

func (e entries) Delete(step, id string) (node.Entry, error) {
	return e.write(step, func() (forms.Change, bool, error) {
		before, rehearsed, err := e.load(id)
		return forms.Change{Before: &before}, rehearsed, err
	})
}

// redacted masks secrets, since whoever reads the entry would not know to.
func (e entries) redacted(values *value.Object) *value.Object {
	masked := e.driver.mask.Load().Object(values)
	if !value.Equal(masked.Clone(), values.Clone()) {
		e.Recorder.Warn(fmt.Sprintf("A secret in the entry is stored as %s.", Masked))
	}
	return masked
}

// write prepares its change again whenever another writer has come between.
func (e entries) write(step string, prepare func() (change forms.Change, rehearsed bool, err error)) (entry node.Entry, err error) {
	result, err := e.untilUnrivalled(step, func() (any, error) {
		change, rehearsed, err := prepare()
		if faults, invalid := errors.AsType[forms.Faults](err); invalid {
			return nil, &node.Error{Code: "invalid_entry", Message: faults.Error(), Details: value.ObjectOf("faults", faults)}
		} else if err != nil {
			return nil, err
		} else if change.Kind() == forms.Updated && len(change.Fields()) == 0 {
			return e.Recorder.Step(step, func() (any, error) { return value.From(change.Before) })
		}
		return e.commit(step, change, rehearsed || e.rehearsing)
	})
	if err == nil {
		err = value.Decode(result, &entry)
	}
	return entry, err
}

func (e entries) commit(step string, change forms.Change, rehearsed bool) (any, error) {
	result, err := value.From(change.Entry())
	if err != nil {
		return nil, err
	} else if rehearsed {
		kept, err := (*memory)(e.call).changeTo(e.rehearsalKey(change.Entry().ID), change.After)
		if err != nil {
			return nil, err
		}
		return result, (*memory)(e.call).commitStep(step, result, kept)
	}
	for _, cause := range e.driver.Launch.Causes {
		if slices.Contains(change.Topics(), cause.Topic) {
			e.Recorder.Warn(fmt.Sprintf("This change does not fire the trigger %q of the workflow %q again, since that has led to it.", cause.NodeID, cause.WorkflowID))
		}
	}
	return result, e.commitWith(step, result, false, Writes{Entries: []forms.Change{change}})
}
