package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/nodes/conversation"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// buffer is a stored conversation. Each row is {role, content, timestamp, metadata}.
type buffer struct {
	rows []any
	// appended counts the new rows, and repeats those dropped or put in a placeholder's place.
	appended, repeats int
	now               int64
}

// appendRows is the one way in which a stored conversation is read or grows.
func appendRows(ctx context.Context, step string, key node.MemoryKey, window int, incoming []*value.Object) (rows []any, appended int, err error) {
	job := node.JobFrom(ctx)
	result, err := job.Memory.Update(step, key, func(old any) (node.Revision, error) {
		stored, isList := old.([]any)
		if old != nil && !isList {
			return node.Revision{}, &node.Error{Code: "invalid_memory", Message: fmt.Sprintf(
				"The key %q holds %.80s, which is no conversation. Choose another key.", key.Key, value.JSON(old))}
		}
		b := &buffer{rows: slices.Clone(stored), now: job.Now().Unix()}
		for _, row := range incoming {
			b.add(row)
		}
		if b.repeats > 0 {
			job.Log.Debug("a conversation had these tool turns already", "node_id", job.NodeID, "count", b.repeats)
		}
		changed := !value.Equal(b.rows, stored)
		b.trim(window)
		revision := node.Revision{Value: old, Result: value.ObjectOf("rows", append([]any{}, b.rows...), "appended", b.appended)}
		if changed { // A node that only reads must not cut what another keeps.
			revision.Value = b.rows
		}
		return revision, nil
	})
	outcome, _ := result.(*value.Object)
	count, _ := outcome.Get("appended").(int64)
	return outcome.List("rows"), int(count), err
}

// rowOf takes a message in the buffer's shape or in the flat one.
func rowOf(message *value.Object, role string) *value.Object {
	if own := strings.TrimSpace(message.Text("role")); own != "" {
		role = own
	}
	metadata := message.Object("metadata").Clone()
	for name, v := range message.All() {
		if v != nil && !slices.Contains([]string{"role", "content", "timestamp", "metadata"}, name) {
			metadata.Set(name, v)
		}
	}
	return value.ObjectOf("role", role, "content", value.Text(message.Get("content")), "timestamp", message.Get("timestamp"), "metadata", metadata)
}

func field(row any, name string) any {
	o, _ := row.(*value.Object)
	return conversation.Member(o, name)
}

// declared lists the ids of an assistant's calls (MEM-11).
func declared(row any) (ids []string) {
	if field(row, "role") != node.RoleAssistant {
		return nil
	}
	calls, _ := field(row, "tool_calls").([]any)
	for _, call := range calls {
		o, _ := call.(*value.Object)
		if id := conversation.CallID(o); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// answered is the id of the call that a tool's row answers.
func answered(row any) string {
	if field(row, "role") != node.RoleTool {
		return ""
	}
	return value.Text(field(row, "tool_call_id"))
}

func isPlaceholder(row any) bool { return field(row, "healed") == true }

func (b *buffer) callOf(id string) int {
	return slices.IndexFunc(b.rows, func(row any) bool { return slices.Contains(declared(row), id) })
}

func (b *buffer) resultOf(id string) int {
	return slices.IndexFunc(b.rows, func(row any) bool { return id != "" && answered(row) == id })
}

func isBlank(row *value.Object) bool {
	calls, _ := field(row, "tool_calls").([]any)
	images, _ := field(row, "images").([]any)
	return row.Text("content") == "" && len(calls)+len(images) == 0 && answered(row) == ""
}

func (b *buffer) add(row *value.Object) {
	if isBlank(row) {
		return
	} else if row.Get("timestamp") == nil {
		row = row.Clone()
		row.Set("timestamp", b.now)
	}
	calls, earlier := declared(row), b.resultOf(answered(row))
	switch {
	case earlier >= 0: // MEM-1, MEM-10
		if b.repeats++; isPlaceholder(b.rows[earlier]) && !isPlaceholder(row) {
			b.rows[earlier] = row
		}
		return
	case len(calls) > 0 && !slices.ContainsFunc(calls, func(id string) bool { return b.callOf(id) < 0 }): // MEM-2
		b.repeats++
		return
	case row.Text("role") == node.RoleUser:
		b.heal()
	}
	b.rows = append(b.rows, row)
	b.appended++
}

// heal puts a placeholder straight after each call that has no result (MEM-3).
func (b *buffer) heal() {
	results := map[string]bool{}
	for _, row := range b.rows {
		results[answered(row)] = true
	}
	healed := make([]any, 0, len(b.rows)+1)
	for _, row := range b.rows {
		healed = append(healed, row)
		for _, id := range declared(row) {
			if !results[id] {
				results[id] = true
				healed = append(healed, value.ObjectOf("role", node.RoleTool, "content", conversation.Interrupted, "timestamp", b.now,
					"metadata", value.ObjectOf("tool_call_id", id, "healed", true)))
			}
		}
	}
	b.rows = healed
}

// trim keeps the newest rows, and never parts a call from its result: results
// leave with their call, except that the newest row keeps its call in the window.
func (b *buffer) trim(window int) {
	if window <= 0 || len(b.rows) <= window {
		return
	}
	cut := len(b.rows) - window
	if call := b.callOf(answered(b.rows[len(b.rows)-1])); call >= 0 {
		cut = min(cut, call)
	}
	gone := map[string]bool{}
	for _, row := range b.rows[:cut] {
		for _, id := range declared(row) {
			gone[id] = true
		}
	}
	b.rows = slices.DeleteFunc(b.rows[cut:], func(row any) bool { return gone[answered(row)] })
}
