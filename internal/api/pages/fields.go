package pages

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// field is one control of a form. Its Name is its position, since a Key may be any text.
type field struct {
	Name, Key, Label, Help, Placeholder string
	// Control is the type of an input, "textarea" or "json".
	Control  string
	Required bool
	Options  []node.Option
	Facts    []fact
	// entered is as a browser would send it: options by their positions.
	entered []string
}

type fact struct{ Name, Text string }

func factsOf(o *value.Object) (facts []fact) {
	for name, v := range o.All() {
		facts = append(facts, fact{name, readable(v)})
	}
	return facts
}

func readable(v any) string {
	if text, ok := v.(string); ok {
		return text
	}
	return value.IndentedJSON(v)
}

// Text is what the control holds.
func (f *field) Text() string { return strings.Join(f.entered, "") }

// Chose reports whether the option at a position is picked.
func (f *field) Chose(i int) bool { return slices.Contains(f.entered, strconv.Itoa(i)) }

func (f *field) offer(v any) {
	picks, isList := v.([]any)
	switch {
	case v == nil:
		return
	case f.Control == "json":
		f.entered = []string{value.IndentedJSON(v)}
	case f.Options == nil:
		f.entered = []string{readable(v)}
	case !isList || f.Control == "radio":
		picks = []any{v}
	}
	for i, option := range f.Options {
		if slices.ContainsFunc(picks, func(pick any) bool { return value.Equal(pick, option.Value) }) {
			f.entered = append(f.entered, strconv.Itoa(i))
		}
	}
}

// Browsers send these, which JSON does not allow: 007, .5 and -.5.
var looseNumber = regexp.MustCompile(`^(-?)0*(\d*)`)

// read returns nil for a control that was left empty.
func (f *field) read() (any, error) {
	text := strings.ReplaceAll(f.Text(), "\r\n", "\n")
	switch {
	case f.Options != nil:
		return f.picks()
	case f.Control == "checkbox":
		return text == "true", nil
	case text == "":
		return nil, nil
	case f.Control == "number":
		parts := looseNumber.FindStringSubmatch(text)
		if number, _ := value.ParseJSON([]byte(parts[1] + cmp.Or(parts[2], "0") + text[len(parts[0]):])); number != nil && text != "-" {
			return number, nil
		}
		return nil, f.invalid("must be a number")
	case f.Control == "json":
		parsed, err := value.ParseJSON([]byte(text))
		if err != nil {
			return nil, f.invalid("must be JSON: " + err.Error())
		}
		return parsed, nil
	}
	return text, nil
}

func (f *field) picks() (any, error) {
	picks := []any{}
	for _, text := range f.entered {
		i, err := strconv.Atoi(text)
		if err != nil || i < 0 || i >= len(f.Options) || f.Control == "radio" && len(picks) > 0 {
			return nil, f.invalid("has no such option")
		}
		picks = append(picks, f.Options[i].Value)
	}
	if f.Control != "radio" {
		return picks, nil
	} else if len(picks) == 0 {
		return nil, nil
	}
	return picks[0], nil
}

func (f *field) invalid(reason string) error {
	return service.Refuse(service.Invalid, "INVALID_ANSWER", "%s %s.", f.Label, reason)
}

// form is the fields of a page, in order.
type form []*field

func (fs form) add(f field, initial any) form {
	f.Name = "f" + strconv.Itoa(len(fs))
	f.offer(initial)
	return append(fs, &f)
}

// read keeps what was entered, to show it again, and returns it by key.
func (fs form) read(sent url.Values) (values *value.Object, err error) {
	values = &value.Object{}
	for _, f := range fs {
		f.entered = sent[f.Name]
		v, invalid := f.read()
		if err = cmp.Or(err, invalid); v != nil {
			values.Set(f.Key, v)
		}
	}
	return values, err
}

// layout is the same for two forms whose controls mean the same.
func (fs form) layout() string {
	sum := fnv.New64a()
	for _, f := range fs {
		fmt.Fprintf(sum, "%q", f.Key)
		for _, option := range f.Options {
			fmt.Fprint(sum, " ", value.JSON(option.Value))
		}
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}

// formOf has a field for each property of a JSON Schema. What no simple control fits is typed as JSON.
func formOf(schema, initial *value.Object) (fields form) {
	for key, v := range schema.Object("properties").All() {
		property, _ := v.(*value.Object)
		f := field{
			Key: key, Label: cmp.Or(property.Text("title"), key), Help: property.Text("description"),
			Required: slices.Contains(schema.List("required"), any(key)),
		}
		f.Control, f.Options = controlOf(property)
		given, ok := initial.Lookup(key)
		if !ok {
			given = property.Get("default")
		}
		fields = fields.add(f, given)
	}
	return fields
}

var textControls = map[string]string{"multiline": "textarea", "textarea": "textarea", "email": "email", "date": "date", "uri": "url"}

func controlOf(property *value.Object) (string, []node.Option) {
	if options := optionsOf(property); options != nil {
		return "radio", options
	} else if options := optionsOf(property.Object("items")); options != nil {
		return "checkbox", options
	}
	switch property.Text("type") {
	case "string":
		return cmp.Or(textControls[property.Text("format")], "text"), nil
	case "number", "integer":
		return "number", nil
	case "boolean":
		return "checkbox", nil
	}
	return "json", nil
}

func optionsOf(schema *value.Object) (options []node.Option) {
	for _, v := range schema.List("enum") {
		options = append(options, node.Option{Value: v, Label: value.Text(v)})
	}
	for _, v := range schema.List("oneOf") {
		one, _ := v.(*value.Object)
		if !one.Has("const") {
			return nil
		}
		options = append(options, node.Option{Value: one.Get("const"), Label: cmp.Or(one.Text("title"), value.Text(one.Get("const")))})
	}
	return options
}

func readForm(w http.ResponseWriter, req *http.Request) (url.Values, error) {
	body, err := api.ReadBody(w, req)
	if err != nil {
		return nil, err
	}
	kind, _, _ := mime.ParseMediaType(req.Header.Get("Content-Type"))
	sent, err := url.ParseQuery(string(body))
	if plain, _ := url.QueryUnescape(string(body)); err != nil || kind != "application/x-www-form-urlencoded" || !utf8.ValidString(plain) {
		return nil, service.Refuse(service.Invalid, "INVALID_FORM", "What was sent is not this page's form.")
	}
	return sent, nil
}
