package entries

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type entityCondition struct {
	Field    string `json:"field" node:"required" doc:"A field of the form, or id, created or changed."`
	Operator string `json:"operator" default:"=" doc:"One of Drupal's, such as =, <>, >=, CONTAINS, IN, BETWEEN or IS NULL."`
	Value    any    `json:"value" doc:"What to compare it with."`
}

type entityQueryIn struct {
	entityType
	Conditions    []entityCondition `json:"conditions" default:"[]" doc:"The tests, which must all hold."`
	ChangedAfter  int64             `json:"changed_after" default:"0" doc:"A time in Unix seconds, or 0 for any."`
	PublishedOnly bool              `json:"published_only" node:"hidden" default:"true" doc:"Leave out the entries whose field status is false."`
	SortField     string            `json:"sort_field" node:"hidden" default:"changed" doc:"The field to sort by."`
	SortDirection string            `json:"sort_direction" node:"hidden" default:"DESC" enum:"ASC,DESC" doc:"The direction of the sort."`
	Limit         int               `json:"limit" node:"hidden" default:"100" min:"1" max:"1000" doc:"The most entries to give."`
	Offset        int               `json:"offset" default:"0" min:"0" doc:"How many to skip."`
	Load          bool              `json:"load_entities" node:"hidden" default:"false" doc:"Give each entry's values too."`
}

type entityQueryOut struct {
	Results  []*value.Object `json:"results" doc:"Each entry's id, label and times, and with load_entities its values under fields."`
	Success  bool            `json:"success" doc:"Always true, since a failure takes the error edge."`
	Message  string          `json:"error_message" doc:"Always empty, for the same reason."`
	Entities []*value.Object `json:"entities" node:"hidden" doc:"The results again with load_entities, and otherwise none."`
	IDs      []string        `json:"ids" node:"hidden" title:"IDs" doc:"Their ids."`
	Count    int             `json:"count" node:"hidden" doc:"How many are given."`
	HasMore  bool            `json:"has_more" node:"hidden" doc:"Whether more match."`
	Type     string          `json:"entity_type" node:"hidden" doc:"As it was given."`
	Bundle   string          `json:"bundle" node:"hidden" doc:"The form's id."`
}

func entityQuery() *node.Processor {
	return node.New("flowdrop_node_processor:entity_query", queryEntities, node.UsesState, node.ResolvesFlowTags,
		describeEntity("Entity Query", "mdi:database-search-outline", "Finds a page of entries, with FlowDrop's settings."))
}

var drupalOperators = map[string]string{
	"=": "equals", "<>": "not_equals", "!=": "not_equals", ">": "greater_than", "<": "less_than", ">=": "greater_than_or_equal", "<=": "less_than_or_equal",
	"CONTAINS": "contains", "STARTS_WITH": "starts_with", "ENDS_WITH": "ends_with", "IN": "in", "NOT IN": "not_in", "IS NULL": "is_empty", "IS NOT NULL": "is_not_empty",
}

func (in entityQueryIn) conditions() (all conditions, err error) {
	for _, c := range in.Conditions {
		operator := strings.ToUpper(strings.TrimSpace(cmp.Or(c.Operator, "=")))
		switch ends, _ := c.Value.([]any); {
		case operator == "BETWEEN" && len(ends) == 2:
			all.Conditions = append(all.Conditions, condition{c.Field, drupalOperators[">="], ends[0]}, condition{c.Field, drupalOperators["<="], ends[1]})
		case drupalOperators[operator] == "":
			return all, node.Invalid("The condition on %q has the operator %.40q. Use =, <>, <, <=, >, >=, CONTAINS, STARTS_WITH, ENDS_WITH, IN, NOT IN, IS NULL, IS NOT NULL, or BETWEEN with two values.", c.Field, c.Operator)
		default:
			all.Conditions = append(all.Conditions, condition{c.Field, drupalOperators[operator], c.Value})
		}
	}
	return all, nil
}

func queryEntities(ctx context.Context, in entityQueryIn) (out entityQueryOut, err error) {
	entries := node.EntriesFrom(ctx)
	form, missing := entries.Form(in.formID())
	tests, err := in.conditions()
	if err = cmp.Or(missing, err); err != nil {
		return out, err
	}
	matches, err := tests.test(form, entityFields)
	if err != nil {
		return out, err
	}
	numbers, err := find(ctx, form, entityFields, in.SortField, in.SortDirection != "ASC", func(e node.Entry) bool {
		return e.ChangedAt.Unix() > in.ChangedAfter && (!in.PublishedOnly || e.Values.Get("status") != false) && matches(e)
	})
	numbers = numbers[min(in.Offset, len(numbers)):]
	for _, number := range numbers[:min(in.Limit, len(numbers))] {
		if e, found, err := entries.At(number); err != nil {
			return out, err
		} else if found {
			out.Results, out.IDs = append(out.Results, in.describe(e, in.Load)), append(out.IDs, e.ID)
		}
	}
	if in.Load {
		out.Entities = slices.Clip(out.Results)
	}
	out.Success, out.Count, out.HasMore, out.Type, out.Bundle = true, len(out.IDs), len(numbers) > in.Limit, in.Type, form.ID
	return out, err
}
