// Package helper holds the nodes that explain a workflow to its readers.
package helper

import (
	"context"

	"github.com/weirflow/weir/node"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{logger(), note(), idea()}
}

// annotation declares a node that has settings for the canvas, and no work to do.
func annotation[Settings any](id string, description node.Description) *node.Processor {
	nothing := func(context.Context, Settings) (struct{}, error) { return struct{}{}, nil }
	return node.New(id, nothing, node.IsNote, description)
}
