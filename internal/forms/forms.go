// Package forms reads a form's definition, and checks entries against it.
package forms

import (
	"cmp"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/schemacheck"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// The limits of a form.
const (
	MostFields     = 200
	MostRecipients = 20
	// DefaultPerDay is how many submissions a public page takes in a day.
	DefaultPerDay = 1000
)

// Definition is a form as its author wrote it. Its JSON form is a stored format.
type Definition struct {
	node.EntryForm
	// Public gives the form a page that anybody can submit.
	Public bool   `json:"public,omitzero"`
	Button string `json:"button,omitzero"`
	Thanks string `json:"thanks,omitzero"`
	PerDay int    `json:"submissions_per_day,omitzero"`
}

// Form is a definition that has been checked.
type Form struct {
	Definition
	checker *schemacheck.Schema
}

var (
	formID    = regexp.MustCompile(`^[a-zA-Z0-9][\w-]{0,63}$`)
	fieldName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_ -]*$`) // A bound here would cost megabytes.
)

// CheckID refuses what no form could be called.
func CheckID(id string) error {
	if !formID.MatchString(id) {
		return fmt.Errorf("a form's id has up to 64 letters, digits, dashes and underscores, and %.80q has not", id)
	}
	return nil
}

// New checks a definition.
func New(d Definition) (*Form, error) {
	d.Name, d.Schema = cmp.Or(strings.TrimSpace(d.Name), d.ID), d.Schema.Clone()
	if !d.Schema.Has("type") {
		d.Schema.Set("type", "object")
	}
	if err := cmp.Or(CheckID(d.ID), d.checkDeliveries()); err != nil {
		return nil, err
	}
	checker, err := schemacheck.Compile(d.Schema)
	if err != nil {
		return nil, fmt.Errorf("its schema is not valid: %w", err)
	}
	f := &Form{d, checker}
	return f, f.checkFields()
}

func (d *Definition) checkDeliveries() error {
	if feed, err := url.Parse(d.Feed); d.Feed != "" && (err != nil || feed.Host == "" || feed.Scheme != "http" && feed.Scheme != "https") {
		return errors.New("its feed is not an address that starts with http:// or https://")
	} else if len(d.Notify) > MostRecipients {
		return fmt.Errorf("it notifies %d addresses, and the limit is %d", len(d.Notify), MostRecipients)
	} else if d.PerDay < 0 {
		return errors.New("its submissions_per_day is below 0")
	}
	for _, address := range d.Notify {
		if _, err := mail.ParseAddress(address); err != nil {
			return fmt.Errorf("it notifies %.80q, which is not one email address", address)
		}
	}
	return nil
}

func (f *Form) checkFields() error {
	names := f.Fields()
	switch {
	case f.Schema.Get("type") != "object" || len(names) == 0:
		return errors.New("it has no fields")
	case len(names) > MostFields:
		return fmt.Errorf("it has %d fields, and the limit is %d", len(names), MostFields)
	}
	for _, required := range f.Schema.List("required") {
		if f.Field(value.Text(required)) == nil {
			return fmt.Errorf("it requires %q, which is none of its fields", required)
		}
	}
	for _, name := range names {
		field := f.Field(name)
		switch {
		case !fieldName.MatchString(name) || utf8.RuneCountInString(name) > 64 || field == nil:
			return fmt.Errorf("the field %.80q needs a schema, and a name of up to 64 letters, digits, spaces, dashes and underscores", name)
		case f.Public && f.Internal(name) && f.requires(name) && field.Get("default") == nil:
			return fmt.Errorf("the field %q is required and is not on the page, so it needs a default", name)
		case field.Get("default") != nil:
			if faults := f.faults(value.ObjectOf(name, field.Get("default"))).of(name); len(faults) > 0 {
				return fmt.Errorf("the default of a field does not fit it. %w", faults)
			}
		}
	}
	return nil
}

// Fields names them in order.
func (f *Form) Fields() []string { return f.Schema.Object("properties").Keys() }

// Field returns one's schema, or nil.
func (f *Form) Field(name string) *value.Object { return f.Schema.Object("properties").Object(name) }

// Label is what people call a field.
func (f *Form) Label(name string) string { return cmp.Or(f.Field(name).Text("title"), name) }

// Internal reports whether a field is closed to whoever submits the form.
func (f *Form) Internal(name string) bool { return f.Field(name).Get("readOnly") == true }

func (f *Form) requires(name string) bool {
	return slices.Contains(f.Schema.List("required"), any(name))
}

// Missing is the error for a form that is not there.
func Missing(id string, known []string) error {
	return &node.Error{Code: "no_form", Message: strings.TrimSpace(fmt.Sprintf("There is no form %.80q. %s", id, suggest.Hint(id, known)))}
}

// Sentence ends the text of an error of [New] or [Read], which may close with a hint.
func Sentence(err error) string {
	if text := err.Error(); !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		return text + "."
	}
	return err.Error()
}
