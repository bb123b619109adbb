package forms

import (
	"slices"
	"strings"
	"time"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// What can happen to an entry. One that is submitted is also created.
const (
	Submitted = "submit"
	Created   = "create"
	Updated   = "update"
	Deleted   = "delete"
)

// Change is one write. Before is nil for a new entry, and After for one that is deleted.
type Change struct {
	Before, After *node.Entry
	Submitted     bool
}

// Creation makes an entry of values that have been checked.
func Creation(id, formID string, values *value.Object, now time.Time) Change {
	now = now.UTC().Truncate(time.Microsecond)
	return Change{After: &node.Entry{ID: id, FormID: formID, Values: values, Revision: 1, CreatedAt: now, ChangedAt: now}}
}

// Update gives an entry other values, which have been checked.
func Update(before node.Entry, values *value.Object, now time.Time) Change {
	after := before
	after.Values, after.Revision, after.ChangedAt = values, before.Revision+1, now.UTC().Truncate(time.Microsecond)
	return Change{Before: &before, After: &after}
}

// Entry is as the change leaves it, or as it was before its deletion.
func (c Change) Entry() node.Entry {
	if c.After != nil {
		return *c.After
	}
	return *c.Before
}

// Kind is one of [Submitted], [Created], [Updated] and [Deleted].
func (c Change) Kind() string {
	switch {
	case c.Submitted:
		return Submitted
	case c.Before == nil:
		return Created
	case c.After == nil:
		return Deleted
	}
	return Updated
}

// Fields names those whose values an update changes.
func (c Change) Fields() []string {
	if c.Kind() != Updated {
		return nil
	}
	names := c.After.Values.Keys()
	for _, name := range c.Before.Values.Keys() {
		if !c.After.Values.Has(name) {
			names = append(names, name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return value.Equal(c.Before.Values.Get(name), c.After.Values.Get(name)) })
}

// Topic is what a trigger listens to: a form, a kind of change, and for an update perhaps a field.
func Topic(formID, kind string, field ...string) string {
	return strings.Join(append([]string{"entry", formID, kind}, field...), ":")
}

// The topics on which a workflow takes over what a form would deliver itself.
const (
	FeedTopic         = "feed"
	NotificationTopic = "notification"
)

// Topics lists all that the change is fired on.
func (c Change) Topics() []string {
	form := c.Entry().FormID
	topics := []string{Topic(form, c.Kind())}
	if c.Submitted {
		topics = append(topics, Topic(form, Created))
	}
	for _, name := range c.Fields() {
		topics = append(topics, Topic(form, Updated, name))
	}
	return topics
}

// Event is what a trigger is given. It also has the members that FlowDrop's trigger node reads.
func (c Change) Event() *value.Object {
	entry := c.Entry()
	members := []any{"event_type", "entry." + c.Kind(), "timestamp", time.Now().Unix(), "form_id", entry.FormID, "form_values", entry.Values, "entry", entry}
	if c.Kind() == Updated {
		members = append(members, "previous", c.Before.Values, "changed", c.Fields())
	}
	return value.ObjectOf(members...)
}

// SearchText is all of an entry that a search looks at, in lower case.
func SearchText(entry node.Entry) string {
	texts := []string{entry.ID}
	for _, v := range entry.Values.All() {
		texts = append(texts, Text(v))
	}
	return strings.ToLower(strings.ReplaceAll(strings.Join(texts, "\n"), "\x00", " "))
}
