package edit

import (
	"errors"
	"slices"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

var errUnwritable = errors.New("the change cannot be written into this file without altering something else, as when a YAML anchor shares that part: make it by hand")

// Rewrite returns a workflow's file with the edits that led to after. It keeps
// the file's format and comments, and lists those that went with a removed part.
func Rewrite(name string, data []byte, after *workflow.Workflow) (rewritten []byte, lostComments []string, err error) {
	before, err := workflow.Parse(name, data)
	if err != nil {
		return nil, nil, err
	}
	source, err := document.Parse(data)
	if err != nil {
		return nil, nil, err
	}
	top, _ := source.Value.(*value.Object)
	isEnvelope := !top.Has("nodes")
	if before.Format() == workflow.Short {
		after = withoutImpliedPorts(top, before, after)
	}
	was, wasErr := written(before, isEnvelope)
	is, isErr := written(after, isEnvelope)
	if err := errors.Join(wasErr, isErr); err != nil {
		return nil, nil, err
	}
	if rewritten, lostComments, err = document.Patch(data, was, is); err != nil {
		return nil, nil, err
	}
	reread, err := workflow.Parse(name, rewritten)
	if err != nil {
		return nil, nil, errUnwritable
	} else if got, err := written(reread, isEnvelope); err != nil || !value.Equal(got, is) {
		return nil, nil, errUnwritable
	}
	return rewritten, lostComments, nil
}

// written returns a workflow as its own format says it.
func written(w *workflow.Workflow, inEnvelope bool) (v any, err error) {
	if v = w.Object(); w.Format() != workflow.FlowDrop {
		data, err := w.Transcribe(w.Format())
		if err != nil {
			return nil, err
		}
		doc, err := document.Parse(data)
		if err != nil {
			return nil, err
		}
		v = doc.Value
	}
	if inEnvelope {
		return value.ObjectOf("data", v), nil
	}
	return v, nil
}

// withoutImpliedPorts takes back what reading a short file added: it exposes each
// port in use, and one that an edit has put out of use would now be spelt out.
func withoutImpliedPorts(source *value.Object, before, after *workflow.Workflow) *workflow.Workflow {
	after = after.Clone()
	for _, n := range after.Nodes {
		ports := n.Settings().Object(catalog.SettingPorts)
		if ports == nil || source.Object("nodes").Object(n.ID).Object("config").Has(catalog.SettingPorts) {
			continue
		}
		for _, side := range []graph.Side{graph.Inputs, graph.Outputs} {
			used := slices.Concat(UsedPorts(before, n.ID, side), UsedPorts(after, n.ID, side))
			ports.Set(string(side), slices.DeleteFunc(ports.List(string(side)), func(item any) bool {
				entry, _ := item.(*value.Object)
				return slices.Contains(used, entry.Text("id"))
			}))
			if len(ports.List(string(side))) == 0 {
				ports.Delete(string(side))
			}
		}
		if ports.Len() == 0 {
			n.Settings().Delete(catalog.SettingPorts)
		}
	}
	return after
}
