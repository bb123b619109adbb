// Package manual has no code but its tests. They write docs/nodes.md from the
// catalogue, and run each example in it.
package manual
