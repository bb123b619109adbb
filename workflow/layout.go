package workflow

import (
	"cmp"
	"slices"

	"github.com/weirflow/weir/value"
)

// The room that a node takes on FlowDrop's canvas.
const (
	columnWidth = 400
	rowHeight   = 400
)

// dress gives every node a label and a position.
func (w *Workflow) dress() {
	positions := w.layout()
	for i := range w.Nodes {
		n := &w.Nodes[i]
		n.Label = cmp.Or(n.Label, n.ID)
		n.Extra = filled(n.Extra, object("position", positions[i]))
	}
}

// undress leaves out what dress puts back. Positions go only all together,
// since one that remains would pin its node while the editor moves the rest.
func (w *Workflow) undress() {
	isAutomatic := slices.EqualFunc(w.Nodes, w.layout(), func(n Node, position *value.Object) bool {
		return value.Equal(n.Extra.Get("position"), position)
	})
	for i := range w.Nodes {
		n := &w.Nodes[i]
		if n.Label == n.ID {
			n.Label = ""
		}
		if isAutomatic {
			n.Extra = without(n.Extra, "position")
		}
	}
}

// layout puts each node one column to the right of the nodes that feed it.
func (w *Workflow) layout() []*value.Object {
	feeders := map[string][]string{}
	for _, e := range w.Edges {
		if e.TargetPort() != "loop_back" {
			feeders[e.Target] = append(feeders[e.Target], e.Source)
		}
	}
	columns := map[string]int64{}
	var columnOf func(id string) int64
	columnOf = func(id string) int64 {
		if _, seen := columns[id]; !seen {
			columns[id] = 0 // Ends the walk round a cycle.
			for _, feeder := range feeders[id] {
				columns[id] = max(columns[id], columnOf(feeder)+1)
			}
		}
		return columns[id]
	}
	rows := map[int64]int64{}
	positions := make([]*value.Object, len(w.Nodes))
	for i, n := range w.Nodes {
		column := columnOf(n.ID)
		positions[i] = object("x", column*columnWidth, "y", rows[column]*rowHeight)
		rows[column]++
	}
	return positions
}
