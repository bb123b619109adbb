package validate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/value"
)

const labelInvalid = "LABEL_INVALID"

func (c *checker) labels() {
	const example = `Write each in quotes under its name, as in order: "{{ inputs.order }}".`
	labels := c.Labels()
	if kind := value.TypeOf(c.LabelSettings()); kind != "object" && kind != "null" && value.JSON(c.LabelSettings()) != "[]" {
		c.Refuse(labelInvalid, "workflow", `The workflow's "labels" are not a mapping.`).Hint = example
	} else if len(labels) > graph.MaxLabels {
		c.Refuse(labelInvalid, "workflow", "The workflow has %d labels, and the limit is %d.", len(labels), graph.MaxLabels).Hint = "Keep those that people search by."
	}
	for _, label := range labels {
		switch kind, refs := value.TypeOf(label.Setting), label.Template.Refs(); {
		case !graph.IsLabelName(label.Name):
			c.Refuse(labelInvalid, "workflow", "%.60q cannot name a label.", label.Name).Hint = graph.LabelNameRule
		case kind == "object" || kind == "array" || kind == "null":
			c.Refuse(labelInvalid, "workflow", "The label %q is not text.", label.Name).Hint = example
		case strings.Count(value.Text(label.Setting), "{{") > len(refs):
			c.Refuse(labelInvalid, "workflow", "The label %q has braces that are no flow tag.", label.Name).
				Hint = `Write {{ inputs.NAME }}, or {{ "node".port }} with the node's name in double quotes.`
		default:
			for _, ref := range refs {
				c.labelTag(fmt.Sprintf("The label %q reads %s", label.Name, ref.Text), ref)
			}
		}
	}
}

func (c *checker) labelTag(reads string, ref *tags.Ref) {
	var known []string
	switch {
	case ref.Root != tags.Inputs && ref.Root != tags.Node || len(ref.Path) == 0:
		c.Refuse(labelInvalid, "workflow", "%s, which is neither one input nor one output of a node.", reads).
			Hint = `Write {{ inputs.NAME }} or {{ "node".port }}.`
		return
	case ref.Root == tags.Inputs:
		for _, input := range c.Workflow.Inputs {
			known = append(known, input.Name)
		}
		if !slices.Contains(known, ref.Path[0]) {
			c.Refuse("TAG_UNKNOWN_NAME", "workflow", "%s, and there is no inputs.%s.", reads, ref.Path[0]).
				Hint = hintOr(ref.Path[0], known, "Declare it among the workflow's inputs.")
		}
		return
	}
	switch named, port := c.Named(ref), ref.Path[0]; {
	case len(named) == 0:
		c.Refuse("TAG_UNKNOWN_NAME", "workflow", "%s, and no node is called %q.", reads, ref.Node).Hint = hintOr(ref.Node, c.NodeIDs(), "Name a node by its id or its label.")
	case len(named) > 1:
		c.Refuse("TAG_AMBIGUOUS", "workflow", "%s, and %d nodes have that label.", reads, len(named)).Hint = "Use the id of one, such as " + named[0].ID + "."
	case named[0].Kind == nil:
	case !named[0].HasPort(graph.Outputs, port):
		c.Refuse(UnknownPort, "workflow", "%s, and node %q has no output %q.", reads, named[0].ID, port).
			Hint = portHint(named[0], graph.Outputs, port, named[0].ValuePorts(graph.Outputs).Names())
	case named[0].Hides(graph.Outputs, port):
		c.Warn("TAG_HIDDEN_OUTPUT", "workflow", "%s, which finds nothing, since node %q hides that output.", reads, named[0].ID).Hint = exposeHint
	}
}
