package workflow

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/value"
)

// ReadFile reads a workflow file as [Parse] does. It stops reading a file as
// soon as that passes the size limit. If the file cannot be read at all, the
// error is the operating system's.
func ReadFile(path string) (*Workflow, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := document.ReadAll(f)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a workflow in any format, which it tells from the content. The
// file's name appears in problems, and is the id of a short file that has none.
//
// The error is a [Problems] that lists every fault in the file's form. The
// workflow is returned with it if enough was read to look for further faults.
// Parse does not judge whether the workflow can run.
func Parse(file string, data []byte) (*Workflow, error) {
	doc, err := document.Parse(data)
	if err != nil {
		return nil, refusal(file, err)
	}
	return read(file, doc, func(root part) *Workflow { return readAny(file, root) })
}

func refusal(file string, err error) error {
	e, ok := errors.AsType[*document.Error](err)
	if !ok {
		return err
	}
	return Problems{{
		File: file, Code: e.Code, Severity: Error, Message: sentence(e.Message), Locator: wholeWorkflow,
		Line: e.Line, Column: e.Column, Hint: e.Hint,
	}}
}

// read runs a format's reader, and orders what it reports by line.
func read(file string, doc *document.Document, reader func(root part) *Workflow) (*Workflow, error) {
	r := &reading{doc: doc, places: map[string]document.Position{}}
	w := reader(part{reading: r, value: doc.Value}.named(wholeWorkflow))
	if w != nil {
		w.origin.file, w.origin.places = file, r.places
	}
	if len(r.problems) == 0 {
		return w, nil
	}
	for i := range r.problems {
		r.problems[i].File = file
	}
	slices.SortStableFunc(r.problems, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return w, r.problems
}

const hintNotWorkflow = `A workflow is a mapping with the key "nodes".`

func readAny(file string, root part) *Workflow {
	top, _ := root.value.(*value.Object)
	isEnvelope := top.Has("success") && !top.Has("nodes")
	switch {
	case top == nil:
		root.report(codeNotWorkflow, root.name()+" is not a workflow, but "+describe(root.value), hintNotWorkflow)
	case isEnvelope && top.Get("success") == false:
		root.report(codeNotWorkflow, "the file is a server's refusal: "+describe(top.Get("error")), "Download the workflow again.")
	case isEnvelope && len(root.path) == 0:
		return readAny(file, root.child("data", top.Get("data")).named(wholeWorkflow))
	case isShort(top):
		return readShort(file, root)
	case top.Has("nodes"):
		return readFlowDrop(root)
	default:
		root.report(codeNotWorkflow, `the file is not a workflow: it has no "nodes"`,
			"Drupal names a workflow's export flowdrop_workflow.flowdrop_workflow.ID.yml.")
	}
	return nil
}

// isShort also claims a short file whose nodes were written as a list. Read as
// FlowDrop's, those nodes would have no type and would silently never run.
func isShort(top *value.Object) bool {
	nodes, isList := top.Get("nodes").([]any)
	if !isList {
		isExport := slices.ContainsFunc([]string{"langcode", "uuid"}, top.Has)
		hasNoNodes := top.Has("nodes") && isHollow(top.Get("nodes"))
		return !isExport && (!hasNoNodes || !slices.ContainsFunc([]string{"label", "metadata", "interface"}, top.Has))
	}
	isShortNode := func(v any) bool {
		n, _ := v.(*value.Object)
		return !n.Has("data") && (n.Has("config") || n.Has("type") && !n.Has("position"))
	}
	return slices.ContainsFunc(nodes, isShortNode) || slices.ContainsFunc(top.List("edges"), isText)
}
