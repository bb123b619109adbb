package workflow

import "strconv"

// side is the inputs or the outputs of a workflow, as each format names them.
type side struct {
	name      string // In a locator.
	key       string // In the short format, "interface" and "config.ports".
	drupalKey string
	binding   string // The short format's key for the node's port.
	setting   string // The setting that lists a node's own ports.
	// mayBeUnbound allows an entry with no port, which only flow tags read.
	mayBeUnbound bool
	ports        func(*Workflow) *[]Port
	end          func(*Edge) (nodeID, port string)
}

var sides = [...]side{
	{
		name: "input", key: "inputs", drupalKey: "input_ports", binding: "to", setting: "dynamicInputs", mayBeUnbound: true,
		ports: func(w *Workflow) *[]Port { return &w.Inputs },
		end:   func(e *Edge) (string, string) { return e.Target, e.TargetPort() },
	},
	{
		name: "output", key: "outputs", drupalKey: "output_ports", binding: "from", setting: "dynamicOutputs",
		ports: func(w *Workflow) *[]Port { return &w.Outputs },
		end:   func(e *Edge) (string, string) { return e.Source, e.SourcePort() },
	},
}

func (s side) add(w *Workflow, p Port) { *s.ports(w) = append(*s.ports(w), p) }

// nextLocator names the entry that will be added to w next.
func (s side) nextLocator(w *Workflow) string {
	return "schema." + s.name + "." + strconv.Itoa(len(*s.ports(w)))
}
