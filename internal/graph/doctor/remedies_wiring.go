package doctor

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/graph/edit"
	"github.com/weirflow/weir/internal/graph/validate"
)

func expose(nodeID string, side graph.Side, port string) Remedy {
	return safe("expose_port", "Expose the port", edit.Op{Op: edit.ExposePort, Node: nodeID, Side: side, Port: port})
}

func edgeRemedies(g *graph.Graph, code string, at part) []Remedy {
	e := at.edge
	n, nodeID, port, far := e.To, e.Target, e.Input, e.Source
	if at.side == graph.Outputs {
		n, nodeID, port, far = e.From, e.Source, e.Output, e.Target
	}
	move := func(nodeID, port string) edit.Op {
		if at.side == graph.Outputs {
			return edit.Op{Op: edit.Rewire, Index: &at.index, NewFrom: nodeID + "." + port}
		}
		return edit.Op{Op: edit.Rewire, Index: &at.index, NewTo: nodeID + "." + port}
	}
	removal := edit.Op{Op: edit.RemoveEdge, Index: &at.index}
	remove := destructive("remove_edge", "Remove the edge", removal)
	switch code {
	case "R3_EDGE_MISSING_ID", "R3_EDGE_DUPLICATE_ID":
		var ids []string
		for _, other := range g.Edges {
			ids = append(ids, other.ID)
		}
		return []Remedy{safe("give_id", "Give the edge an id of its own", edit.Op{Op: edit.SetEdgeID, Index: &at.index, Name: freeName(edit.PlainID(e.Edge), ids)})}
	case "R13_EDGE_PARALLEL_DUPLICATE":
		return []Remedy{safe("remove_edge", "Remove the repeat", removal)}
	case "R8_EDGE_SOURCE_MISSING", "R8_EDGE_TARGET_MISSING":
		return []Remedy{instead("use_node", "Use the node", "node", nodeID, otherNodes(g, far), func(choice string) edit.Op { return move(choice, port) }), remove}
	case "R7_EDGE_SOURCE_NOT_EXPOSED", "R7_EDGE_TARGET_NOT_EXPOSED":
		return []Remedy{expose(nodeID, at.side, port), remove}
	case "REPAIRED":
		return []Remedy{expose(nodeID, at.side, port)}
	case validate.UnknownPort:
		return []Remedy{instead("use_port", "Use the port", "port", port, n.PortNames(at.side), func(choice string) edit.Op { return move(nodeID, choice) }), remove}
	case "EDGE_CARRIES_NOTHING":
		return []Remedy{plain("use_trigger", "Lead it to the trigger port", move(nodeID, catalog.PortTrigger)), remove}
	case "GRAPH_CYCLE":
		if n.HasPort(graph.Inputs, catalog.PortLoopBack) {
			return []Remedy{plain(closeLoop, "Lead it to loop_back", move(nodeID, catalog.PortLoopBack)), remove}
		}
		return []Remedy{remove}
	case "R14_EDGE_TYPE_UNKNOWN":
		return []Remedy{plain("remove_edge_type", "Let its ports decide its type", edit.Op{Op: edit.RemoveEdgeData, Index: &at.index, Name: "edgeType"})}
	case "EDGE_CONDITION_IGNORED":
		return []Remedy{destructive("remove_condition", "Remove the condition", edit.Op{Op: edit.RemoveEdgeData, Index: &at.index, Name: "condition"})}
	case "LOOP_CLOSES_NO_CYCLE": // What was meant is the author's to say (SG-18).
		return nil
	}
	return []Remedy{remove}
}

var notInName = regexp.MustCompile(`[^a-z0-9_-]+`)

func entryRemedies(g *graph.Graph, code string, at part) []Remedy {
	entry := at.entry
	bind := func(nodeID, port string) edit.Op {
		return edit.Op{Op: edit.BindEntry, Side: at.side, Index: &at.index, Node: nodeID, Port: port}
	}
	remove := destructive("remove_entry", "Remove the "+at.side.Singular(), edit.Op{Op: edit.RemoveEntry, Side: at.side, Index: &at.index})
	switch code {
	case "R4_NAME_FORMAT", "R4_NAME_DUPLICATE", "R4_NAME_RESERVED":
		var names []string
		for _, other := range g.Interface(at.side) {
			names = append(names, other.Name)
		}
		stem := strings.Trim(notInName.ReplaceAllString(strings.ToLower(entry.Name), "_"), "_")
		return []Remedy{asking("rename_entry", "Rename it to", Param{Name: "name", Default: freeName(cmp.Or(stem, "value"), names)}, func(choice string) edit.Op {
			return edit.Op{Op: edit.RenameEntry, Side: at.side, Index: &at.index, Name: choice}
		}), remove}
	case "R4_NODE_MISSING":
		if entry.Port == "" {
			return []Remedy{remove}
		}
		return []Remedy{instead("use_node", "Use the node", "node", entry.NodeID, otherNodes(g, ""), func(choice string) edit.Op { return bind(choice, entry.Port) }), remove}
	case "R4_PORT_MISSING":
		ports := g.Node(entry.NodeID).ValuePorts(at.side).Names()
		return []Remedy{instead("use_port", "Use the port", "port", entry.Port, ports, func(choice string) edit.Op { return bind(entry.NodeID, choice) }), remove}
	case "R10_EXPOSURE_HIDDEN_PORT":
		return []Remedy{expose(entry.NodeID, at.side, entry.Port), remove}
	case "REPAIRED":
		return []Remedy{expose(entry.NodeID, at.side, entry.Port)}
	}
	return nil
}
