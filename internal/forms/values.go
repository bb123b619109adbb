package forms

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
)

// LargestEntry is the size of an entry's values as JSON, in bytes.
const LargestEntry = 1 << 20

// Fault is what is wrong with one field, or with the whole if Field is empty.
type Fault struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

// Faults refuses an entry's values.
type Faults []Fault

func (fs Faults) Error() string {
	messages := make([]string, len(fs))
	for i, fault := range fs {
		messages[i] = fault.Message
	}
	return strings.Join(messages, " ")
}

func (fs Faults) of(field string) Faults {
	return slices.DeleteFunc(fs, func(fault Fault) bool { return fault.Field != field })
}

// Fill returns a new entry's values, with the defaults of the fields that are not given.
func (f *Form) Fill(given *value.Object) (*value.Object, error) {
	defaults := &value.Object{}
	for _, name := range f.Fields() {
		if initial := f.Field(name).Get("default"); initial != nil {
			defaults.Set(name, initial)
		}
	}
	return f.revise(defaults, given, nil)
}

// Submit is [Form.Fill] for somebody who may not set the internal fields.
func (f *Form) Submit(given *value.Object) (*value.Object, error) {
	for _, name := range given.Keys() {
		if f.Internal(name) {
			return nil, Faults{{name, f.Label(name) + " is not for a submission to set."}}
		}
	}
	return f.Fill(given)
}

// Patch returns an entry's values with some replaced. What the form has come to
// refuse since the entry was stored does not stand in the way of other changes.
func (f *Form) Patch(stored, given *value.Object) (*value.Object, error) {
	return f.revise(stored, given, slices.DeleteFunc(f.faults(stored), func(fault Fault) bool { return given.Has(fault.Field) }))
}

func (f *Form) revise(stored, given *value.Object, forgiven Faults) (*value.Object, error) {
	var faults Faults
	values := stored.Clone()
	for name, v := range given.All() {
		switch v = fit(f.Field(name), v); {
		case v == nil && (f.Field(name) != nil || stored.Has(name)):
			values.Delete(name)
		case f.Field(name) == nil && (!f.Schema.Has("additionalProperties") || f.Schema.Get("additionalProperties") == false):
			faults = append(faults, Fault{name, strings.TrimSpace(fmt.Sprintf("The form %q has no field %.80q. %s", f.ID, name, suggest.Hint(name, f.Fields())))})
		default:
			values.Set(name, v)
		}
	}
	if size := len(value.AppendJSON(nil, values)); size > LargestEntry {
		return nil, Faults{{Message: fmt.Sprintf("The entry has %d bytes, and the limit is %d.", size, LargestEntry)}}
	}
	faults = append(faults, slices.DeleteFunc(f.faults(values), func(fault Fault) bool { return slices.Contains(forgiven, fault) })...)
	if len(faults) > 0 {
		return nil, faults
	}
	return f.inOrder(values), nil
}

// fit converts between text and what it spells, as typing would. Blank text is no value.
func fit(field *value.Object, v any) any {
	text, isText := v.(string)
	switch wanted, given := field.Text("type"), value.TypeOf(v); {
	case isText && strings.TrimSpace(text) == "":
		return nil
	case isText && (wanted == "number" || wanted == "integer" || wanted == "boolean"):
		if parsed, err := value.ParseJSON([]byte(text)); err == nil && parsed != nil {
			return parsed
		}
	case isText && slices.Contains([]string{"email", "uri", "date"}, field.Text("format")):
		return strings.TrimSpace(text)
	case wanted == "string" && (given == "number" || given == "integer"):
		return value.Text(v)
	}
	return v
}

func (f *Form) inOrder(values *value.Object) *value.Object {
	ordered := value.NewObject(values.Len())
	for _, name := range slices.Concat(f.Fields(), values.Keys()) {
		if v, has := values.Lookup(name); has {
			ordered.Set(name, v)
		}
	}
	return ordered
}

var located = regexp.MustCompile(`(?s)^at '/([^/']+)[^']*': (.*)$`)

// faults are in the order of the fields, and name them by their labels.
func (f *Form) faults(values *value.Object) (faults Faults) {
	for _, name := range f.Fields() {
		if f.requires(name) && !values.Has(name) {
			faults = append(faults, Fault{name, f.Label(name) + " is required."})
		}
	}
	lacking := len(faults) > 0
	for _, cause := range f.checker.Faults(values) {
		if match := located.FindStringSubmatch(cause); match != nil {
			faults = append(faults, Fault{match[1], fmt.Sprintf("%s %s.", f.Label(match[1]), plainly(f.Field(match[1]), match[2]))})
		} else if !lacking || !strings.HasPrefix(cause, "missing propert") {
			faults = append(faults, Fault{Message: fmt.Sprintf("The entry is not valid: %.300s.", cause)})
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return slices.Index(f.Fields(), a.Field) - slices.Index(f.Fields(), b.Field) })
	return faults
}

var (
	bounds = map[string]string{
		"minimum": "must be at least %s", "maximum": "must be at most %s", "multipleOf": "must be a multiple of %s",
		"minLength": "must have at least %s characters", "maxLength": "must have at most %s characters",
		"minItems": "needs at least %s choices", "maxItems": "takes at most %s choices",
	}
	nouns = map[string]string{
		"email": "an email address", "uri": "a web address", "date": "a date such as 2030-12-31",
		"integer": "a whole number", "number": "a number", "boolean": "true or false", "string": "text",
	}
)

// plainly puts the validator's commonest complaints in a visitor's words.
func plainly(field *value.Object, cause string) string {
	keyword, _, _ := strings.Cut(cause, ":")
	switch kind, format := field.Text("type"), field.Text("format"); {
	case bounds[keyword] != "" && field.Has(keyword):
		return fmt.Sprintf(bounds[keyword], value.Text(field.Get(keyword)))
	case nouns[format] != "" && strings.Contains(cause, "is not valid "+format):
		return "must be " + nouns[format]
	case nouns[kind] != "" && strings.HasPrefix(cause, "got "):
		return "must be " + nouns[kind]
	case strings.HasPrefix(cause, "value must"):
		return strings.TrimPrefix(cause, "value ")
	}
	return fmt.Sprintf("is not valid: %.300s", cause)
}
