// Package foreign has what node types share that are made from a description:
// an MCP server's, an API's or a workflow's.
package foreign

import (
	"regexp"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

var notPortable = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// Portable replaces each character that a model's provider, or an edge, would refuse in a name.
func Portable(name string) string { return notPortable.ReplaceAllString(name, "_") }

// reserved are the names that mean something else on any node.
var reserved = []string{
	"trigger", "error", "loop_back", "tool", "branches", "ports", "approval", "active_branches", "state_update", "dynamicInputs",
	"dynamicOutputs", "maxRetries", "retryDelay", "requiresConfirmation", "nodeType", "instanceTitle", "instanceDescription", "instanceBadge",
	"inTest",
}

// IsReserved reports whether a port of this name would steer its node or its run.
func IsReserved(name string) bool {
	return strings.HasPrefix(name, "__") || slices.Contains(reserved, name)
}

// Port names the port for a member, on a node that may have a stand-in. It puts the
// prefix before the name until that is neither reserved nor taken.
func Port(name, prefix string, taken func(port string) bool) string {
	port := Portable(name)
	for port == "" || IsReserved(port) || port == node.OutputTestNote || taken(port) {
		port = prefix + port
	}
	return port
}

// IsValueType reports whether a schema's word for a type is one that a port can have.
func IsValueType(word any) bool {
	return slices.Contains([]any{"string", "integer", "number", "boolean", "array", "object"}, word)
}

// ObjectSchema is that of a node's parameters or outputs.
func ObjectSchema(properties *value.Object) *value.Object {
	return value.ObjectOf("type", "object", "properties", properties)
}
