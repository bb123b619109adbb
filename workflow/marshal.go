package workflow

import (
	"fmt"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/value"
)

// Marshal writes the workflow as a file. FlowDrop's editor needs a label and a
// position for each node, so the formats FlowDrop and Drupal supply those that
// are missing. Marshal fails rather than write a file that [Parse] would refuse,
// or one that leaves something out.
//
// The short format has defaults and checks of its own, and only the node types
// tell where they matter. So Marshal refuses to write a short workflow in
// FlowDrop's formats, or any other workflow in the short one: the method Convert
// of a weir.App does that.
func (w *Workflow) Marshal(format Format) ([]byte, error) {
	isShort := w.Format() == Short
	if format == Short && !isShort || isShort && (format == FlowDrop || format == Drupal) {
		return nil, fmt.Errorf("writing the workflow as %q could change what it does, since the short format has its own defaults: use App.Convert", format)
	}
	return w.Transcribe(format)
}

// Transcribe is [Workflow.Marshal] for a caller that has already spelt out
// whatever the two formats read differently. It writes any format.
func (w *Workflow) Transcribe(format Format) ([]byte, error) {
	data, err := w.marshal(format)
	if err != nil {
		return nil, fmt.Errorf("writing the workflow as %q: %w", format, err)
	}
	return data, nil
}

func (w *Workflow) marshal(format Format) ([]byte, error) {
	w, err := w.normalized()
	if err != nil {
		return nil, err
	}
	var data []byte
	switch format {
	case Mermaid:
		return w.mermaid(), nil
	case FlowDrop:
		w.dress()
		data = []byte(value.IndentedJSON(w.Object()) + "\n")
	case Drupal:
		w.dress()
		data, err = document.YAML(w.drupalObject())
	case Short:
		data, err = w.shortYAML()
	default:
		return nil, fmt.Errorf("the formats are %s, %s, %s and %s", Short, FlowDrop, Drupal, Mermaid)
	}
	if err != nil {
		return nil, err
	}
	_, err = Parse("", data)
	return data, err
}

// normalized returns a copy that holds only workflow values, whatever a program
// put into w. A writer may set its fields, but not change the values in them.
func (w *Workflow) normalized() (*Workflow, error) {
	checked, err := value.From(w.Object())
	if err != nil {
		return nil, err
	}
	doc, _ := checked.(*value.Object)
	return FromObject(doc)
}
