package twig

import (
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/lang/interp"
	"github.com/weirflow/weir/internal/lang/php"
	"github.com/weirflow/weir/value"
)

type loop struct {
	template        *Template
	at              int
	items           interp.Expr
	key, item, info *interp.Variable // The key and the info are nil unless used.
	needsParent     bool
	body, otherwise statement
}

func (c *compiler) forTag(t *tag) statement {
	variables := c.targets(t)
	l := &loop{template: c.template, at: t.at, item: variables[len(variables)-1], otherwise: nothing}
	if len(variables) > 2 {
		c.Failf(t.at, "", "a loop names an item, or a key and an item")
	} else if len(variables) == 2 {
		l.key = variables[0]
	}
	t.Expect("in")
	l.items = c.Compile(t.Expression(0))

	// Most loops never read "loop", and building it would double their cost.
	info := c.Variable("loop")
	usesBefore := info.Uses
	var end *tag
	l.body, end = c.body(t, "else", "endfor")
	if info.Uses > usesBefore {
		l.info, l.needsParent = c.Assignable("loop"), strings.Contains(c.Text[t.at:end.at], "parent")
	}
	if end.ExpectEnd(); end.name == "else" {
		l.otherwise = c.closedBody(end, "endfor")
	}
	return l.run
}

func (l *loop) run(f *interp.Frame) {
	items := l.items(f)
	before := interp.Scope{Given: f.Given, Slots: slices.Clone(f.Slots)}
	f.Items(len(before.Slots))
	var parent any
	if l.needsParent {
		parent = l.template.variables(f)
	}
	index, length := int64(0), int64(php.Count(items))
	for key, item := range php.Entries(items) {
		f.Reach(l.at)
		if l.item.Set(&f.Scope, item); l.key != nil {
			l.key.Set(&f.Scope, key)
		}
		if l.info != nil {
			l.info.Set(&f.Scope, loopInfo(parent, index, length))
		}
		l.body(f)
		index++
	}
	if length == 0 {
		l.otherwise(f)
	}
	// What the body assigns outlives the loop only if it was defined before it.
	for _, v := range l.template.assigned {
		if _, defined := v.Lookup(&before); !defined || v == l.item || v == l.key || v == l.info {
			*v.Slot(&f.Scope) = *v.Slot(&before)
		}
	}
}

func loopInfo(parent any, index, length int64) *value.Object {
	info := value.NewObject(8)
	info.Set("parent", parent)
	info.Set("index0", index)
	info.Set("index", index+1)
	info.Set("first", index == 0)
	info.Set("revindex0", length-index-1)
	info.Set("revindex", length-index)
	info.Set("length", length)
	info.Set("last", index == length-1)
	return info
}
