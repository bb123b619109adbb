package entries

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type condition struct {
	Field    string `json:"field" node:"required" doc:"A field of the form, or id, created_at or changed_at."`
	Operator string `json:"operator" default:"equals" enum:"equals,not_equals,contains,not_contains,starts_with,ends_with,in,not_in,greater_than,less_than,greater_than_or_equal,less_than_or_equal,is_empty,is_not_empty" doc:"How to test it."`
	Value    any    `json:"value" doc:"What to compare it with."`
}

type conditions struct {
	Conditions []condition `json:"conditions" default:"[]" doc:"The tests, each with a field, an operator and a value."`
	Match      string      `json:"match" node:"hidden" default:"all" enum:"all,any" doc:"How many of the conditions must hold."`
}

// sortable has a fixed width, so that times compare as text.
const sortable = "2006-01-02T15:04:05.000000Z"

// reader gives one field of an entry.
type reader func(node.Entry) any

var ownFields = map[string]reader{
	"id":         func(e node.Entry) any { return e.ID },
	"created_at": func(e node.Entry) any { return e.CreatedAt.UTC().Format(sortable) },
	"changed_at": func(e node.Entry) any { return e.ChangedAt.UTC().Format(sortable) },
}

// readerOf refuses a name that the form lacks, since a slip would match nothing in silence.
func readerOf(form node.EntryForm, name string, own map[string]reader) (reader, error) {
	fields := form.Schema.Object("properties")
	switch open := form.Schema.Get("additionalProperties"); {
	case !fields.Has(name) && own[name] != nil:
		return own[name], nil
	case fields.Has(name) || open != nil && open != false:
		return func(e node.Entry) any { return e.Values.Get(name) }, nil
	}
	hint := suggest.Hint(name, slices.Concat(fields.Keys(), slices.Sorted(maps.Keys(own))))
	return nil, node.Invalid("%s", strings.TrimSpace(fmt.Sprintf("The form %q has no field %.80q. %s", form.ID, name, hint)))
}

func (in conditions) test(form node.EntryForm, own map[string]reader) (func(node.Entry) bool, error) {
	tests := make([]func(node.Entry) bool, len(in.Conditions))
	for i, c := range in.Conditions {
		read, err := readerOf(form, c.Field, own)
		holds := rows.Operators[cmp.Or(c.Operator, "equals")]
		if err != nil {
			return nil, err
		} else if holds == nil {
			return nil, node.Invalid("%s", unknownOperator(c.Operator))
		}
		tests[i] = func(e node.Entry) bool { return holds(read(e), c.Value) }
	}
	wantsAny := in.Match == "any" && len(tests) > 0
	return func(e node.Entry) bool {
		return slices.ContainsFunc(tests, func(test func(node.Entry) bool) bool { return test(e) == wantsAny }) == wantsAny
	}, nil
}

func unknownOperator(name string) string {
	return fmt.Sprintf("There is no operator %.80q. The operators are %s.", name, strings.Join(slices.Sorted(maps.Keys(rows.Operators)), ", "))
}

func checkConditions(settings *value.Object, _ node.Expressions) (findings []node.Finding) {
	for i, item := range settings.List("conditions") {
		c, _ := item.(*value.Object)
		stray := slices.ContainsFunc(c.Keys(), func(key string) bool { return key != "field" && key != "operator" && key != "value" })
		if operator := c.Text("operator"); c.Text("field") == "" || stray {
			findings = append(findings, node.Finding{Setting: "conditions", Message: fmt.Sprintf("condition %d has a field, an operator and a value, and nothing else.", i+1),
				Hint: "Write {field: days, operator: greater_than, value: 5}."})
		} else if operator != "" && rows.Operators[operator] == nil {
			findings = append(findings, node.Finding{Setting: "conditions", Message: fmt.Sprintf("condition %d cannot be tested.", i+1), Hint: unknownOperator(operator)})
		}
	}
	return findings
}
