package forms_test

import (
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/value"
)

func object(t *testing.T, text string) *value.Object {
	t.Helper()
	parsed, err := document.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Value.(*value.Object)
}

func TestAFaultyFormIsRefusedWithItsCause(t *testing.T) {
	for written, want := range map[string]string{
		`{}`:                                         `either "fields" or a "schema"`,
		`{feilds: {a: text}}`:                        `Did you mean "fields"?`,
		`{fields: {}}`:                               "no fields",
		`{fields: [a, b]}`:                           "no fields",
		`{fields: {a: txet}}`:                        `has the type "txet"`,
		`{fields: {a: {requierd: true}}}`:            `Did you mean "required"?`,
		`{fields: {a: {required: yes}}}`:             "not true or false",
		`{fields: {"a/b": text}}`:                    "a name of up to 64",
		`{fields: {a: {minimum: x}}}`:                "schema is not valid",
		`{fields: {a: text}, public: maybe}`:         "public",
		`{fields: {a: {type: integer, default: x}}}`: "must be a whole number",
		`{fields: {a: {required: true, internal: true}}, public: true}`: "needs a default",
		`{fields: {a: text}, feed: "file:///etc/passwd"}`:               "starts with http",
		`{fields: {a: text}, notify: "a@example.com, b@example.com"}`:   "not one email address",
		`{schema: {properties: {a: {}}, required: [b]}}`:                `requires "b"`,
		`{schema: {properties: {a: {$ref: "https://example.com/a"}}}}`:  "schema is not valid",
	} {
		if _, err := forms.Read("f", object(t, written)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", written, err, want)
		}
	}
}

const leave = `
fields:
  name: {title: Your name, required: true, maxLength: 5}
  email: email
  days: {type: integer, minimum: 1}
  zip: text
  kind: {enum: [paid, unpaid]}
  urgent: boolean
  status: {internal: true, default: new}`

func TestValuesAreFittedAndChecked(t *testing.T) {
	f, err := forms.Read("leave", object(t, leave))
	if err != nil {
		t.Fatal(err)
	}
	for given, want := range map[string]string{
		`{zip: 123, urgent: "true", days: " 3", name: Ada, email: " a@example.com ", kind: ""}`: `{"name":"Ada","email":"a@example.com","days":3,"zip":"123","urgent":true,"status":"new"}`,
		`{name: Ada, days: 9007199254740993, zip: "007"}`:                                       `{"name":"Ada","days":9007199254740993,"zip":"007","status":"new"}`,
		`{name: "  "}`: "Your name is required.",
		`{name: Adalbert, email: nope, days: 0, kind: x}`: "Your name must have at most 5 characters. email must be an email address. days must be at least 1. kind must be one of 'paid', 'unpaid'.",
		`{name: Ada, days: "1,5"}`:                        "days must be a whole number.",
		`{name: Ada, dasy: 1}`:                            `The form "leave" has no field "dasy". Did you mean "days"?`,
		`{name: Ada, status: approved}`:                   "status is not for a submission to set.",
	} {
		values, err := f.Submit(object(t, given))
		got := value.JSON(values)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", given, got, want)
		}
	}
	if _, err := f.Fill(value.ObjectOf("name", "Ada", "zip", strings.Repeat("x", forms.LargestEntry))); err == nil || !strings.Contains(err.Error(), "the limit is") {
		t.Errorf("a large entry gave %v", err)
	}
}

func TestAnEntryFromBeforeItsFormChangedCanStillBeChanged(t *testing.T) {
	f, _ := forms.Read("leave", object(t, leave))
	stored := object(t, `{days: 0, dropped: kept}`)
	if got, err := f.Patch(stored, object(t, `{status: done}`)); err != nil || value.JSON(got) != `{"days":0,"status":"done","dropped":"kept"}` {
		t.Errorf("got %s, %v", value.JSON(got), err)
	}
	if _, err := f.Patch(stored, object(t, `{days: 0}`)); err == nil {
		t.Error("a field that was set was not checked")
	}
}
