// Package agent holds the nodes that let a model use tools.
package agent

import (
	"context"
	"fmt"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	return []*node.Processor{agent(), reason(), toolInvoke(), toolbox()}
}

// resultMessage is all that a model learns of a call. Artifacts are not in it (RT-TOOL-3).
func resultMessage(call node.ToolCall, result node.ToolResult) node.Message {
	return node.Message{Role: node.RoleTool, ToolCallID: call.ID, Content: result.Text(), Failed: result.Error != ""}
}

// shorten keeps one large result from filling the model's context.
func shorten(ctx context.Context, tool, text string, limit int) string {
	if limit == 0 || len(text) <= limit {
		return text
	}
	characters := []rune(text)
	if len(characters) <= limit {
		return text
	}
	node.Warn(ctx, fmt.Sprintf("The tool %q gave %d characters, and the model was given the first %d. Raise max_result_length for more.", tool, len(characters), limit))
	return fmt.Sprintf("%s\n[Cut here. The whole result has %d characters.]", string(characters[:limit]), len(characters))
}

func hidden(names ...string) *value.Object {
	rows := &value.Object{}
	for _, name := range names {
		rows.Set(name, value.ObjectOf("exposed_by_default", false))
	}
	return rows
}
