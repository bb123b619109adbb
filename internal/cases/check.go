package cases

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/value"
)

// verdict gathers what differs.
type verdict []string

func (t *trial) check(p *plan.Plan, open []engine.Question) []string {
	var v verdict
	e, s := t.expect, t.summary
	if s.Status != e.status {
		v = append(v, fmt.Sprintf("status: expected %s, got %s%s", e.status, s.Status, t.cause(open)))
	}
	if f := s.Failure; e.error != nil && f != nil {
		got := value.ObjectOf("node", f.NodeID, "code", f.Code, "message", f.Message)
		if strings.Contains(f.Message, e.error.Text("message")) {
			got.Set("message", e.error.Get("message"))
		}
		v.named("error", e.error, got)
	} else if e.error != nil {
		v = append(v, "error: expected one, got none")
	}
	v.named("outputs", e.outputs, t.shown(e.outputs, s.Outputs))
	if e.path != nil && !samePath(p, e.path, t.path) {
		v = append(v, "path: "+lineDiff(asLines(e.path), asLines(t.path)))
	}
	if e.replies != nil {
		v.same("replies", e.replies, append([]any{}, t.replies...))
	}
	v.named("response", e.response, responseOf(s, e.response))
	for address, expected := range e.nodes.All() {
		t.checkNode(&v, address, expected.(*value.Object))
	}
	if t.convert.err != nil {
		v = append(v, fmt.Sprintf("Cannot read %v", t.convert.err))
	}
	return append(v, t.unused()...)
}

func (t *trial) cause(open []engine.Question) string {
	switch f := t.summary.Failure; {
	case f != nil && f.NodeID != "":
		return fmt.Sprintf("\n  node %q: %s (%s)", f.NodeID, f.Message, f.Code)
	case f != nil:
		return fmt.Sprintf("\n  %s (%s)", f.Message, f.Code)
	case len(open) > 0:
		return fmt.Sprintf("\n  node %q asks %q, and \"answers\" has nothing for it", t.asked[open[0].ID].address, open[0].Message)
	case t.summary.Reason != "":
		return "\n  it has used up its " + t.summary.Reason
	}
	return ""
}

// shown gives the values that are expected, with their files' content.
func (t *trial) shown(want, got *value.Object) *value.Object {
	picked := &value.Object{}
	for name := range want.All() {
		if v, ok := got.Lookup(name); ok {
			picked.Set(name, v)
		}
	}
	return t.convert.written(picked)
}

func responseOf(s engine.Summary, want *value.Object) *value.Object {
	if s.Response == nil {
		return nil
	}
	got := value.ObjectOf("status", int64(s.Response.Status), "body", s.Response.Body)
	if _, isText := want.Get("body").(string); !isText {
		if body, err := value.ParseJSON([]byte(s.Response.Body)); err == nil {
			got.Set("body", body)
		}
	}
	return got
}

func (t *trial) checkNode(v *verdict, address string, expected *value.Object) {
	jobs := t.jobs[address]
	for key, want := range expected.All() {
		where := "nodes." + address + "." + key
		of := func(job engine.Record) *value.Object {
			if given, _ := job.Value.(*value.Object); key == "given" {
				return given
			}
			return job.Outputs
		}
		switch each, isList := want.([]any); {
		case key == "runs":
			v.same(where, want, int64(len(jobs)))
		case isList && len(each) != len(jobs):
			*v = append(*v, fmt.Sprintf("%s: the list has %d, and the node's runs number %d", where, len(each), len(jobs)))
		case isList:
			for i, want := range each {
				v.named(fmt.Sprintf("%s[%d]", where, i), want.(*value.Object), t.shown(want.(*value.Object), of(jobs[i])))
			}
		case len(jobs) == 0:
			*v = append(*v, where+": the node did not run")
		default:
			v.named(where, want.(*value.Object), t.shown(want.(*value.Object), of(jobs[len(jobs)-1])))
		}
	}
}

// named compares the members that are expected. Null also stands for one that is absent.
func (v *verdict) named(where string, want, got *value.Object) {
	for name, expected := range want.All() {
		if !got.Has(name) && expected != nil {
			*v = append(*v, fmt.Sprintf("%s.%s: expected %.200s, and it is absent", where, name, value.JSON(expected)))
		} else {
			v.same(where+"."+name, expected, got.Get(name))
		}
	}
}

const longestInline = 100

func (v *verdict) same(where string, want, got any) {
	if got = aligned(want, got); value.Equal(want, got) {
		return
	}
	if a, b := value.JSON(want), value.JSON(got); len(a)+len(b) <= longestInline && !strings.Contains(a+b, `\n`) {
		*v = append(*v, fmt.Sprintf("%s: expected %s, got %s", where, a, b))
		return
	}
	a, _ := document.YAML(want) // Every value can be written.
	b, _ := document.YAML(got)
	*v = append(*v, where+": "+lineDiff(string(a), string(b)))
}

// aligned removes what makes no difference: the order of keys, 1.0 for 1, and a file's media type and mark unless asked about.
func aligned(want, got any) any {
	switch got := got.(type) {
	case int64:
		if number, ok := want.(float64); ok && number == float64(got) {
			return want
		}
	case float64:
		if number, ok := want.(int64); ok && float64(number) == got {
			return want
		}
	case []any:
		wanted, _ := want.([]any)
		list := slices.Clone(got)
		for i := range min(len(wanted), len(list)) {
			list[i] = aligned(wanted[i], list[i])
		}
		return list
	case *value.Object:
		wanted, _ := want.(*value.Object)
		o := value.NewObject(got.Len())
		for key, expected := range wanted.All() {
			if member, ok := got.Lookup(key); ok {
				o.Set(key, aligned(expected, member))
			}
		}
		for key, member := range got.All() {
			if !o.Has(key) && (key != "media_type" && key != "bom" || !got.Has(keyFile)) {
				o.Set(key, member)
			}
		}
		return o
	}
	return got
}

func asLines(items []string) string { return strings.Join(append(slices.Clip(items), ""), "\n") }

func lineDiff(want, got string) string {
	lines := strings.Split(strings.TrimSuffix(string(diff.Diff("", []byte(want), "", []byte(got))), "\n"), "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "@@") {
			lines[i] = "…"
		}
	}
	const header = 4
	return strings.Join(append([]string{"- expected, + got"}, lines[min(header, len(lines)):]...), "\n  ")
}

// samePath compares how often each node ran, and the order only of those that an edge joins.
func samePath(p *plan.Plan, want, got []string) bool {
	if !slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))) {
		return false
	}
	for _, n := range p.Nodes {
		for _, e := range n.Exits {
			other := func(id string) bool { return id != n.ID && id != e.To.ID }
			if !slices.Equal(slices.DeleteFunc(slices.Clone(want), other), slices.DeleteFunc(slices.Clone(got), other)) {
				return false
			}
		}
	}
	return true
}
