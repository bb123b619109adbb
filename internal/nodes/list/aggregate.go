package list

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/internal/nodes/rows"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type summary struct {
	Name     string `json:"name" node:"required" doc:"The field to write."`
	Function string `json:"function" node:"required" enum:"count,count_distinct,sum,average,median,min,max,first,last,list" doc:"How to sum up. All but list pass over empty values."`
	Of       any    `json:"of" doc:"What to sum up, such as {{ item.price }}. Without it, count counts the items."`
}

type aggregateIn struct {
	Items     []any         `json:"items" doc:"The list."`
	GroupBy   *value.Object `json:"group_by" node:"setting" tags:"item" default:"{}" doc:"The fields that make a group, each with the tag that gives it. With none, the whole list is one group."`
	Summaries []summary     `json:"summaries" node:"setting" tags:"item" default:"[]" doc:"What to work out for each group. With none, a group lists its items in the field items."`
}

type aggregateOut struct {
	Items []any `json:"items" doc:"One object for each group, in the order of their first items."`
	Count int   `json:"count" node:"hidden" doc:"How many groups there are."`
}

func aggregate() *node.Processor {
	return node.New("weir:aggregate", summarise, node.ResolvesFlowTags, node.ValidatesSettings(checkAggregate),
		describe("Group and Aggregate", "mdi:sigma", "Groups the items of a list, and counts or sums each group."))
}

func summarise(ctx context.Context, in aggregateIn) (out aggregateOut, err error) {
	groups, err := in.groups(ctx)
	if err != nil {
		return out, err
	}
	operands, err := in.operands(ctx)
	if err != nil {
		return out, err
	}
	for _, group := range groups {
		key, _ := group.Key.(*value.Object)
		row := key.Clone()
		if len(in.Summaries) == 0 {
			row.Set("items", pick(in.Items, group.Items))
		}
		for i, s := range in.Summaries {
			v, err := s.of(pick(operands[i], group.Items))
			if err != nil {
				return out, err
			}
			row.Set(s.Name, v)
		}
		out.Items = append(out.Items, row)
	}
	out.Count = len(out.Items)
	return out, nil
}

// groups gathers the places of the items, since each summary has its own values for them.
func (in *aggregateIn) groups(ctx context.Context) ([]rows.Group, error) {
	places := make([]any, len(in.Items))
	for i := range places {
		places[i] = i
	}
	if in.GroupBy.Len() == 0 {
		return []rows.Group{{Items: places}}, nil
	}
	keys, err := forItems(ctx, "group_by", in.Items)
	if err != nil {
		return nil, err
	}
	groups := rows.GroupBy(places, keys)
	for _, name := range in.GroupBy.Keys() {
		values := make([]any, len(groups))
		for i, group := range groups {
			key, _ := group.Key.(*value.Object)
			values[i] = key.Get(name)
		}
		warnIfAbsent(ctx, fmt.Sprintf("%q", name), values)
	}
	return groups, nil
}

// operands returns, for each summary, its value for each item.
func (in *aggregateIn) operands(ctx context.Context) ([][]any, error) {
	settings, err := forItems(ctx, "summaries", in.Items)
	if err != nil {
		return nil, err
	}
	operands := make([][]any, len(in.Summaries))
	for i, s := range in.Summaries {
		operands[i] = members(settings, i, "of")
		if len(settings) > 0 && !entry(settings[0], i).Has("of") {
			for place := range operands[i] {
				operands[i][place] = true // Every item counts, even an empty one.
			}
		}
		warnIfAbsent(ctx, fmt.Sprintf("%q", s.Name), operands[i])
	}
	return operands, nil
}

func (s summary) of(values []any) (any, error) {
	function, err := choose("function", s.Function, rows.Summaries)
	if err != nil {
		return nil, err
	}
	v, err := function(values)
	if err != nil {
		return nil, &node.Error{Code: "not_a_number", Message: fmt.Sprintf("The summary %q cannot be worked out. %v", s.Name, err)}
	}
	return v, nil
}

func pick(values, places []any) []any {
	picked := make([]any, len(places))
	for i, place := range places {
		picked[i] = values[place.(int)]
	}
	return picked
}

func checkAggregate(settings *value.Object, _ node.Expressions) []node.Finding {
	c := checker{settings: settings, setting: "group_by"}
	if written, isText := settings.Get("group_by").(string); isText && refs(written) != nil {
		c.refuse(fmt.Sprintf("Name the field: {key: %q}.", written), `"group_by" must be an object.`)
	}
	fields := settings.Object("group_by").Clone()
	for name, written := range fields.All() {
		c.readsItem(fmt.Sprintf(`the field %q of "group_by"`, name), written)
	}
	if len(settings.List("summaries")) == 0 && fields.Has("items") {
		c.refuse("Rename it.", `the field "items" of "group_by" is where each group lists its items.`)
	}
	for place, entry := range c.entries("summaries", "name", "function", "of") {
		switch name := entry.Text("name"); {
		case name == "" || entry.Text("function") == "":
			c.refuse("Write {name: total, function: sum, of: TAG}.", "%s needs a name and a function.", place)
		case fields.Has(name):
			c.refuse("Rename one of the two.", "%s writes the field %q a second time.", place, name)
		}
		fields.Set(entry.Text("name"), nil)
		c.oneOf(place, "function", entry, names(rows.Summaries))
		if entry.Has("of") || entry.Text("function") != "count" {
			c.readsItem(`"of" in `+place, entry.Get("of"))
		}
	}
	return c.findings
}
