package service

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// itemChange has no before for a new item, and no after for one that goes.
type itemChange[T any] struct {
	site          *site
	id            string
	before, after *T
	// whole is set where after is a file or a built-in item, which is taken as it stands.
	whole bool
	warn  func(format string, args ...any)
}

// Create adds one, under an id that none has.
func (k Items[T]) Create(ctx context.Context, definition T) (*Item[T], error) {
	l, err := k.read(ctx, k.Change)
	if err != nil {
		return nil, err
	}
	document, err := documentOf(definition)
	if err != nil {
		return nil, err
	}
	id := document.Text("id")
	if existing, _ := l.top(id); existing != nil {
		return nil, Refuse(Conflict, k.code+"_EXISTS", "There is already a %s %q.", k.noun, id)
	} else if _, err := k.put(ctx, l, "create", &itemChange[T]{id: id, after: &definition}); err != nil {
		return nil, err
	}
	return k.Get(ctx, id)
}

// Replace changes one. A built-in one stays underneath, for [Items.Reset].
func (k Items[T]) Replace(ctx context.Context, id string, definition T) (*Item[T], error) {
	l, err := k.read(ctx, k.Change)
	if err != nil {
		return nil, err
	} else if existing, _ := l.top(id); existing == nil {
		return nil, k.missing(id)
	} else if _, err := k.put(ctx, l, "change", &itemChange[T]{id: id, after: &definition}); err != nil {
		return nil, err
	}
	return k.Get(ctx, id)
}

// Reset drops the changes to a built-in one.
func (k Items[T]) Reset(ctx context.Context, id string) (*Item[T], error) {
	if err := k.drop(ctx, "reset", id, func(origin ItemOrigin) error {
		if origin == OriginCustom {
			return Refuse(Conflict, "NOT_BUILT_IN", "The %s %q is not built in, so there is nothing to reset it to.", k.noun, id)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return k.Get(ctx, id)
}

// Delete removes one that is not built in.
func (k Items[T]) Delete(ctx context.Context, id string) error {
	return k.drop(ctx, "delete", id, func(origin ItemOrigin) error {
		if origin != OriginCustom {
			return Refuse(Conflict, "BUILT_IN", "The %s %q is built in, and cannot be deleted.", k.noun, id)
		}
		return nil
	})
}

func (k Items[T]) drop(ctx context.Context, verb, id string, allowed func(ItemOrigin) error) error {
	l, err := k.read(ctx, k.Change)
	if err != nil {
		return err
	}
	existing, origin := l.top(id)
	if existing == nil {
		return k.missing(id)
	} else if err := allowed(origin); err != nil || origin == OriginBuiltIn {
		return err
	}
	c := &itemChange[T]{id: id, whole: true, warn: func(string, ...any) {}}
	if c.after, err = definitionIn[T](l.builtIn[id]); err != nil {
		return err
	} else if err := k.check(ctx, l, c); err != nil {
		return err
	}
	return k.write(ctx, l, verb, id, nil)
}

var itemID = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_:.-]{0,199}$`)

func (k Items[T]) check(ctx context.Context, l *layers, c *itemChange[T]) (err error) {
	existing, _ := l.top(c.id)
	if existing == nil && !itemID.MatchString(c.id) {
		return Refuse(Invalid, "INVALID_ID", "A %s needs an id of at most 200 letters, digits and the signs _ : . -", k.noun)
	} else if c.before, err = definitionIn[T](existing); err != nil {
		return err
	}
	c.site = l.site
	return k.admit(ctx, k.s, c)
}

// put reports whether the item is different now.
func (k Items[T]) put(ctx context.Context, l *layers, verb string, c *itemChange[T]) (bool, error) {
	if err := k.check(ctx, l, c); err != nil {
		return false, err
	}
	document, err := documentOf(c.after)
	if err != nil {
		return false, err
	} else if document.Text("id") != c.id {
		return false, Refuse(Invalid, "INVALID_ID", "The id of a %s cannot be changed.", k.noun)
	}
	if value.Equal(document, orEmpty(l.stored[c.id])) {
		return false, nil
	}
	return true, k.write(ctx, l, verb, c.id, document)
}

// write takes nil to remove what is stored. It refuses if that is no longer what
// was checked, so that one admin's save cannot undo another's policy.
func (k Items[T]) write(ctx context.Context, l *layers, verb, id string, document *value.Object) error {
	before, _ := l.top(id)
	after, checked := document, l.stored[id]
	if after == nil {
		after = l.builtIn[id]
	}
	return k.s.audited(ctx, string(k.kind)+"."+verb, id, differences(before, after), func(tx *store.Tx) error {
		if err := tx.Lock("catalog"); err != nil {
			return err
		}
		now, err := tx.Document(tx, k.kind, id)
		switch {
		case err != nil && !errors.Is(err, store.ErrNotFound):
			return err
		case !value.Equal(orEmpty(now.Body), orEmpty(checked)):
			return Refuse(Conflict, "STALE_REVISION", "The %s %q has just been changed by somebody else. Load it again.", k.noun, id)
		case document == nil:
			return tx.DeleteDocument(k.kind, id)
		}
		return tx.PutDocument(k.kind, id, document)
	})
}

// differences is for the audit log. Of the values it has only a confirmation
// policy, since a default may be a credential.
func differences(before, after *value.Object) *value.Object {
	keys := slices.Concat(before.Keys(), after.Keys())
	slices.Sort(keys)
	changed := slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return value.Equal(before.Get(key), after.Get(key)) })
	detail := value.ObjectOf("changed", changed)
	if slices.Contains(changed, "confirmation") {
		detail.Set("confirmation", value.ObjectOf("before", before.Get("confirmation"), "after", after.Get("confirmation")))
	}
	return detail
}
