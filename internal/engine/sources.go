package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/weirflow/weir/internal/forms"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// nearest returns the first of a source's providers that has given outputs in this job's round.
func (c *call) nearest(s graph.Source) (*graph.Node, *value.Object) {
	d := c.driver
	d.mu.Lock()
	defer d.mu.Unlock()
	placed := c.job
	for placed.Call != nil && d.Open[placed.Call.Caller] != nil { // A tool is in its caller's round.
		placed = d.Open[placed.Call.Caller]
	}
	for _, provider := range s.Providers {
		if n := d.plan.Node(provider.ID); n != nil && placed.Call == nil {
			if outputs := d.sched.Given(n, placed.Job); outputs != nil {
				return provider, outputs
			}
		}
	}
	return nil, nil
}

// arrived returns a source's value if the run gave it. Such a value is only ever an id, and never a selector.
func (c *call) arrived(setting string) (v any, ok bool) {
	p := c.job.Node.Param(setting)
	onWire := c.job.Call == nil && slices.ContainsFunc(c.job.Sources, func(s sched.Source) bool { return s.Input == setting })
	return c.params.Get(setting), p != nil && (p.Template != nil || onWire || !value.Equal(c.params.Get(setting), p.Saved))
}

func (e entries) SelectedForm() (node.EntryForm, error) {
	s := e.job.Node.From.Form
	if v, ok := e.arrived(node.SettingFormSource); ok {
		return e.Form(value.Text(v))
	}
	id := cmp.Or(s.Literal, s.Primary)
	if _, outputs := e.nearest(s); outputs != nil {
		id = cmp.Or(outputs.Text(node.OutputFormID), outputs.Object(node.OutputEntry).Text(node.OutputFormID))
	}
	if id == "" {
		return node.EntryForm{}, &node.Error{Code: "no_form", Message: "No node upstream has given a form."}
	}
	return e.Form(id)
}

func (e entries) Selected() (node.Entry, error) {
	selected, err := e.selection()
	if err != nil {
		return node.Entry{}, err
	}
	id, isText := selected.(string)
	whole, _ := selected.(*value.Object)
	if !isText {
		id = whole.Text("id")
	}
	if id == "" || id == node.FromInput {
		return node.Entry{}, forms.NoEntry("Nothing has given this node an entry.")
	}
	if err := e.adopt(whole); err != nil {
		return node.Entry{}, err
	}
	entry, err := e.Load(id)
	if _, given := e.arrived(node.SettingFormSource); err != nil || !given && !e.job.Node.From.Form.Named {
		return entry, err
	}
	named, err := e.SelectedForm()
	if err == nil && named.ID != entry.FormID {
		return node.Entry{}, forms.NoEntry("The form %q has no entry %q.", named.ID, id)
	}
	return entry, err
}

// selection is an entry as it was, or an id.
func (e entries) selection() (any, error) {
	s := e.job.Node.From.Entry
	if v, ok := e.arrived(node.SettingEntrySource); ok || s.Literal != "" {
		return v, nil
	}
	switch provider, outputs := e.nearest(s); {
	case provider == nil:
		return nil, nil
	case s.Pick != nil:
		return e.pick(provider, outputs, s.Pick)
	default:
		return outputs.Get(provider.EntryOutput()), nil
	}
}

func (e entries) pick(provider *graph.Node, outputs *value.Object, pick *graph.Pick) (any, error) {
	list := outputs.List(pick.Port)
	rows := &node.Rows{Count: len(list), At: func(i int) (any, bool, error) { return list[i], true, nil }}
	if provider.Has(node.FindsRows) && pick.Port == graph.ParamItems {
		rows = provider.Kind.Processor.Rows(node.WithJob(e.driver.ctx, &e.Job), outputs.Object(node.OutputCollection))
	}
	index := pick.Index
	if index < 0 {
		index += rows.Count
	}
	if index < 0 || index >= rows.Count {
		return nil, forms.NoEntry("Node %q gave %d rows, so the one to select is not there.", provider.ID, rows.Count)
	}
	row, _, err := rows.At(index)
	return row, err
}

// collector is a call as its node's way to a collection.
type collector call

func (c *collector) Rows(ctx context.Context) (*node.Rows, error) {
	n, s := c.job.Node, c.job.Node.From.Collection
	delivered := func(source sched.Source) bool { return source.Output == node.OutputCollection }
	if len(s.Providers) == 0 || n.Iterates != nil && s.Wired && !slices.ContainsFunc(c.job.Sources, delivered) {
		return nil, nil
	}
	provider, outputs := (*call)(c).nearest(s)
	if provider == nil {
		return nil, &node.Error{Code: "no_collection", Message: "No node upstream has given a collection."}
	}
	return provider.Kind.Processor.Rows(ctx, outputs.Object(node.OutputCollection)), nil
}
