package node

import (
	"context"
	"time"

	"github.com/weirflow/weir/value"
)

const (
	// ProvidesForm marks a node that names a form, in its output "form_id", for the
	// nodes after it. It gets the setting "form_source".
	ProvidesForm Capability = "provides_form"
	// RequiresForm marks a node that calls [Entries.SelectedForm]. It gets the setting "form_source".
	RequiresForm Capability = "requires_form"
	// ProvidesEntry marks a node whose output "entry" selects one for the nodes after it, with its form.
	ProvidesEntry Capability = "provides_entry"
	// RequiresEntry marks a node that calls [Entries.Selected]. It requires a form
	// too, and gets the setting "entry_source".
	RequiresEntry Capability = "requires_entry"
	// ManagesFeed marks a node that posts its form's submissions. While its
	// workflow is published, the form does not do so itself.
	ManagesFeed Capability = "manages_feed"
	// ManagesNotification is the same for the form's mail.
	ManagesNotification Capability = "manages_notification"
)

// The names that the contracts on forms and entries reserve.
const (
	SettingFormSource  = "form_source"
	SettingEntrySource = "entry_source"
	OutputFormID       = "form_id"
	OutputEntry        = "entry"
	// FromInput, as either setting, stands for the nearest node upstream that provides one.
	FromInput = "$input"
)

// EntryForm is a named JSON Schema, and what happens when somebody submits it.
type EntryForm struct {
	ID          string        `json:"id"`
	Name        string        `json:"name"`
	Description string        `json:"description,omitzero"`
	Schema      *value.Object `json:"schema"`
	// Feed, unless empty, is the URL to which each submission is posted.
	Feed string `json:"feed,omitzero"`
	// Notify lists the email addresses that are told of each submission.
	Notify []string `json:"notify,omitzero"`
}

// Entry is a stored record of a form.
type Entry struct {
	ID     string        `json:"id"`
	FormID string        `json:"form_id"`
	Values *value.Object `json:"values"`
	// Revision is 1 at first, and goes up at each change.
	Revision  int64     `json:"revision"`
	CreatedAt time.Time `json:"created_at"`
	ChangedAt time.Time `json:"changed_at"`
}

// Entries reads and writes entries. Reads see them as they are now. A write is a
// [Step] of that name, and happens once, even through a crash. An entry that is
// not there is the error "no_entry", and a form "no_form".
type Entries interface {
	// SelectedForm and Selected load what the node's "form_source" and "entry_source" name.
	SelectedForm() (EntryForm, error)
	Selected() (Entry, error)

	Form(id string) (EntryForm, error)
	Load(id string) (Entry, error)
	// Scan visits a form's entries, oldest first. Each has a number, by which At finds it again.
	Scan(formID string, visit func(number int64, entry Entry)) error
	At(number int64) (entry Entry, found bool, err error)

	Create(step, formID string, values *value.Object) (Entry, error)
	// Update sets these values, of which a null empties its field, and leaves the others.
	Update(step, id string, values *value.Object) (Entry, error)
	// Delete returns the entry as it was.
	Delete(step, id string) (Entry, error)
	// Rehearsal returns Entries whose writes are checked, fire no trigger, and are
	// seen only by this run's Load and Selected.
	Rehearsal() Entries
}

// EntriesFrom returns the job's way to the entries.
func EntriesFrom(ctx context.Context) Entries { return JobFrom(ctx).Entries }

// injectSources adds the settings that say which form and which entry a node works on.
func (p *Processor) injectSources() {
	if p.Has(RequiresEntry) || p.Has(ManagesFeed) || p.Has(ManagesNotification) {
		RequiresForm.apply(p)
	}
	inject := func(name, title, about string, keywords ...any) {
		p.parameters = withProperty(p.parameters, name, value.ObjectOf(append(keywords, "title", title, "description", about, "format", name,
			"default", FromInput, "configurable", true, "connectable", !p.Has(IsStart), "x-exposed-by-default", false)...))
	}
	if p.Has(RequiresForm) {
		inject(SettingFormSource, "Form", "A form's id, or a node's. $input takes the nearest form upstream, or else the workflow's.", "type", "string")
	} else if p.Has(ProvidesForm) {
		inject(SettingFormSource, "Form", "A form's id. $input takes the workflow's form.", "type", "string")
	}
	if p.Has(RequiresEntry) {
		inject(SettingEntrySource, "Entry", "An entry, its id, a node's id, or NODE@items:first. $input takes the nearest entry upstream.")
	}
}

func withProperty(schema *value.Object, name string, property *value.Object) *value.Object {
	extended, properties := schema.Clone(), schema.Object("properties").Clone()
	properties.Set(name, property)
	extended.Set("properties", properties)
	return extended
}
