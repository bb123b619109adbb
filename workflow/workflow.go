// Package workflow is the workflow document. It reads FlowDrop's editor JSON,
// Drupal's YAML exports and Weir's short format, and writes them back.
package workflow

import (
	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/value"
)

// Workflow is a graph of nodes, with the inputs and outputs that callers see.
type Workflow struct {
	ID          string
	Name        string
	Description string
	Nodes       []Node
	Edges       []Edge
	Inputs      []Port
	Outputs     []Port
	// Metadata is FlowDrop's "metadata". Weir reads "orchestrator_settings"
	// from it, and "requiresConfirmation", which waives every gate that may be
	// waived when it is "waive".
	Metadata *value.Object
	// Extra keeps the members that have no field here.
	Extra *value.Object

	origin origin
}

// Node is one use of a node type.
type Node struct {
	ID string
	// Type is the id of the node type. A node without one never runs.
	Type  string
	Label string
	// Config holds the settings. It is nil or an object in a valid workflow.
	Config any
	// Extra keeps the members that have no field here, nested as they are in
	// FlowDrop's document: "position", "data" and so on.
	Extra *value.Object
}

// Settings returns Config if it is an object, and otherwise nil.
func (n *Node) Settings() *value.Object {
	settings, _ := n.Config.(*value.Object)
	return settings
}

// Port gives a public name to one port of one node.
type Port struct {
	Name   string
	NodeID string
	Port   string
	// Title, Description, Examples and Required describe an input.
	Title       string
	Description string
	Examples    []any
	Required    bool
	// Extra keeps the members that have no field here.
	Extra *value.Object
}

// origin is where a workflow was read from.
type origin struct {
	file   string
	format Format
	places map[string]document.Position // By locator. Never changed once read.
}

// Format is a way of writing a workflow down.
type Format string

// The formats. Mermaid is a drawing, which can be written but not read.
const (
	FlowDrop Format = "flowdrop"
	Drupal   Format = "drupal"
	Short    Format = "short"
	Mermaid  Format = "mermaid"
)

// Format returns the format that the workflow was read from, or "" if it was
// built in code.
func (w *Workflow) Format() Format { return w.origin.format }
