package node

import "github.com/weirflow/weir/value"

// Ports are the ports that a node's settings give it.
type Ports struct {
	Inputs   []Port
	Outputs  []Port
	Branches []string
}

// Port is a port that an author adds to one node.
type Port struct {
	Name        string `json:"name" node:"required"`
	Label       string `json:"label" node:"required"`
	Description string `json:"description"`
	DataType    string `json:"dataType" node:"required" default:"mixed"`
	Required    bool   `json:"required"`
	// Value is what an output is computed from, on nodes that compute them.
	Value any `json:"value"`
}

// Branch is one exit of a gateway, and the outcome that takes it.
type Branch struct {
	Name  string `json:"name" node:"required"`
	Value any    `json:"value"`
}

var portListParameters = []string{"dynamicInputs", "dynamicOutputs", "branches"}

// ListedPorts reads the reserved settings "dynamicInputs", "dynamicOutputs" and
// "branches". An entry with no name is not a port (DYN-3, BR-4).
func ListedPorts(settings *value.Object) Ports {
	ports := Ports{
		Inputs:  namedPorts(settings.List("dynamicInputs")),
		Outputs: namedPorts(settings.List("dynamicOutputs")),
	}
	for _, branch := range namedPorts(settings.List("branches")) {
		ports.Branches = append(ports.Branches, branch.Name)
	}
	return ports
}

func namedPorts(entries []any) []Port {
	var ports []Port
	for _, item := range entries {
		if entry, _ := item.(*value.Object); entry.Text("name") != "" {
			ports = append(ports, Port{
				Name:        entry.Text("name"),
				Label:       entry.Text("label"),
				Description: entry.Text("description"),
				DataType:    entry.Text("dataType"),
				Required:    entry.Get("required") == true,
				Value:       entry.Get("value"),
			})
		}
	}
	return ports
}
