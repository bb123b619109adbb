package workflow

import (
	"strings"

	"github.com/weirflow/weir/value"
)

// Edge joins an output port to an input port. A handle is written
// "{node}-output-{port}" or "{node}-input-{port}".
type Edge struct {
	ID           string
	Source       string
	Target       string
	SourceHandle string
	TargetHandle string
	// Extra keeps the members that have no field here, such as "data".
	Extra *value.Object
}

const (
	outputMarker = "-output-"
	inputMarker  = "-input-"
)

// Connect returns the edge from one node's output port to another's input port.
func Connect(source, output, target, input string) Edge {
	return Edge{
		ID:           source + "." + output + "->" + target + "." + input,
		Source:       source,
		Target:       target,
		SourceHandle: source + outputMarker + output,
		TargetHandle: target + inputMarker + input,
	}
}

// SourcePort returns the port that the edge leaves, or "" if its handle names none.
func (e *Edge) SourcePort() string { return portOf(e.SourceHandle, e.Source, outputMarker) }

// TargetPort returns the port that the edge enters, or "" if its handle names none.
func (e *Edge) TargetPort() string { return portOf(e.TargetHandle, e.Target, inputMarker) }

// portOf cuts at the first marker (EDGE-1), but not at one inside the node's
// own id: "read-input-file" is a reasonable name for a node.
func portOf(handle, nodeID, marker string) string {
	if port, ok := strings.CutPrefix(handle, nodeID+marker); ok {
		return port
	}
	_, port, _ := strings.Cut(handle, marker)
	return port
}
