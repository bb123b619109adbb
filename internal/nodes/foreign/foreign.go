// Package foreign names the ports of node types that are made from another
// system's description of itself.
package foreign

import (
	"regexp"
	"slices"
	"strings"
)

var notPortable = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// Portable replaces each character that a model's provider, or an edge, would refuse in a name.
func Portable(name string) string { return notPortable.ReplaceAllString(name, "_") }

// reserved are the names that mean something else on any node.
var reserved = []string{
	"trigger", "error", "loop_back", "tool", "branches", "ports", "approval", "active_branches", "state_update", "dynamicInputs",
	"dynamicOutputs", "maxRetries", "retryDelay", "requiresConfirmation", "nodeType", "instanceTitle", "instanceDescription", "instanceBadge",
	"inTest", "test_note",
}

// Port names the port for a member, with the prefix before it until it is neither reserved nor taken.
func Port(name, prefix string, taken func(port string) bool) string {
	port := Portable(name)
	for port == "" || strings.HasPrefix(port, "__") || slices.Contains(reserved, port) || taken(port) {
		port = prefix + port
	}
	return port
}
