package conversation

import (
	"slices"

	"github.com/weirflow/weir/node"
)

// Interrupted stands in for a result that never came (MEM-3).
const Interrupted = "Tool call was interrupted; no result."

// Repair makes a conversation one that providers accept: each call is declared
// once, and answered once, straight after its turn. It counts the rows that it drops.
func Repair(messages []node.Message) (repaired []node.Message, dropped int) {
	results := map[string]node.Message{}
	for _, m := range slices.Backward(messages) { // The first result wins.
		if m.Role == node.RoleTool {
			results[m.ToolCallID] = m
			dropped++
		}
	}
	declared := map[string]bool{}
	for _, m := range messages {
		if m.Role == node.RoleTool {
			continue
		}
		hadCalls := len(m.ToolCalls) > 0
		m.ToolCalls = slices.DeleteFunc(slices.Clone(m.ToolCalls), func(call node.ToolCall) bool {
			again := declared[call.ID] || call.ID == ""
			declared[call.ID] = true
			return again
		})
		if len(m.ToolCalls) == 0 {
			m.ToolCalls = nil
		}
		if hadCalls && m.ToolCalls == nil && m.Content == "" {
			dropped++
			continue
		}
		repaired = append(repaired, m)
		for _, call := range m.ToolCalls {
			result, answered := results[call.ID]
			if answered {
				dropped--
			} else {
				result = node.Message{Role: node.RoleTool, Content: Interrupted, ToolCallID: call.ID}
			}
			repaired = append(repaired, result)
		}
	}
	return repaired, dropped
}
