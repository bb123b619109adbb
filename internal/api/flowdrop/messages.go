package flowdrop

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// polled is the envelope of PLAY-3.
type polled struct {
	Success       bool            `json:"success"`
	Data          []*value.Object `json:"data"`
	HasMore       bool            `json:"hasMore"`
	HasOlder      bool            `json:"hasOlder"`
	SessionStatus string          `json:"sessionStatus"`
}

// poll gives the newest page unless it has a cursor, so a client whose cursor is a time still keeps up.
func (d *doors) poll(r request) (any, error) {
	t, err := d.Transcript(r.Context(), r.id()) // First, so that the status is never ahead of the messages.
	if err != nil {
		return nil, err
	}
	filter := store.MessageFilter{After: r.cursor("since"), Limit: r.number("limit", largestPage, 1, largestPage)}
	if before := r.cursor("before"); before != nil {
		filter.Before = max(*before, 1)
	}
	messages, hasOlder, err := t.Messages(r.Context(), filter)
	return reply{http.StatusOK, polled{true, api.Project(messages, messageRow), len(messages) == filter.Limit, hasOlder, sessionStatus(t.Session.Status)}}, err
}

// cursor is nil for anything but digits.
func (r request) cursor(name string) *int64 {
	number, err := strconv.ParseUint(r.URL.Query().Get(name), 10, 63)
	if err != nil && number == 0 { // Too many digits give the largest.
		return nil
	}
	return new(int64(number)) //nolint:gosec // It has 63 bits.
}

func (d *doors) oneMessage(row func(*service.Message) *value.Object) handler {
	return func(r request) (any, error) {
		t, err := d.Transcript(r.Context(), r.id())
		if err != nil {
			return nil, err
		}
		m, err := t.Message(r.Context(), r.PathValue("message"))
		if err != nil {
			return nil, err
		}
		return row(m), nil
	}
}

var (
	messageRoles    = map[string]string{node.RoleTool: "log", store.RoleQuestion: node.RoleAssistant, store.RoleNotice: node.RoleSystem}
	messageStatuses = map[store.TurnStatus]string{store.TurnRunning: "processing", store.TurnAwaiting: "pending", store.TurnCompleted: "completed"}
)

func messageStatus(m *service.Message) string { return cmp.Or(messageStatuses[m.Status], "failed") }

func messageStatusRow(m *service.Message) *value.Object {
	return value.ObjectOf("id", m.ID, "status", messageStatus(m), "sequenceNumber", m.Number, "timestamp", stamp(m.CreatedAt))
}

// messageRow writes the nine keys of PLAY-4, and then those that the message has.
func messageRow(m *service.Message) *value.Object {
	content := m.Content
	if m.Tool != nil {
		content = "Tool call: " + m.Tool.Name
	} else if m.Question != nil {
		content = interruptOf(m.Question).Text("message")
	}
	if m.Error != nil {
		content += "\n\n" + m.Error.Message
	}
	row := value.ObjectOf(
		"id", m.ID, "sessionId", m.SessionID, "role", cmp.Or(messageRoles[m.Role], m.Role), "content", content, "timestamp", stamp(m.CreatedAt),
		"status", messageStatus(m), "sequenceNumber", m.Number, "nodeId", orNull(m.NodeID), "metadata", messageMetadata(m),
	)
	if m.Role == node.RoleAssistant && m.Artifacts != nil { // RT-TOOL-4
		row.Set("toolArtifacts", api.Project(m.Artifacts, func(a node.Artifact) any {
			return value.ObjectOf("type", a.Type, "payload", a.Payload, "tool_call_id", a.ToolCallID)
		}))
	}
	row.Set("executionId", cmp.Or(m.RunID, m.TurnID))
	if m.ParentID != "" {
		row.Set("rootPipelineId", m.TurnID)
		row.Set("parentPipelineId", m.ParentID)
	}
	return row
}

func messageMetadata(m *service.Message) *value.Object {
	metadata := &value.Object{}
	if m.NodeID != "" {
		metadata.Set("node_type_id", m.NodeTypeID) // STORE-13
		metadata.Set("nodeLabel", cmp.Or(m.NodeLabel, m.NodeID))
	}
	if m.Inputs != nil {
		metadata.Set("inputs", m.Inputs)
	}
	switch {
	case m.Question != nil:
		describeInterrupt(metadata, m.Question)
	case m.Role == node.RoleAssistant || m.Role == store.RoleNotice:
		metadata.Set("enableRun", true) // Each turn ends with one of these, which arms the editor's Run button again.
	}
	if m.Error != nil {
		metadata.Set("level", "error")
	} else if m.Tool != nil {
		metadata.Set("level", "info")
	}
	return metadata
}

// describeInterrupt adds what FlowDrop's editor draws a question from.
func describeInterrupt(metadata *value.Object, q *service.Question) {
	least, most := "min_length", "max_length"
	if q.Kind == node.Choice {
		least, most = "min_selections", "max_selections"
	}
	for key, v := range value.ObjectOf(
		"type", "interrupt_request", "interrupt_id", q.ID, "interrupt_type", string(q.Kind), "node_id", q.NodeID, "execution_id", q.RunID, "allow_cancel", true,
		"confirm_label", orNull(q.ConfirmLabel), "cancel_label", orNull(q.CancelLabel), "options", q.Options, "multiple", orNull(q.Multiple),
		least, orNull(q.Min), most, orNull(q.Max), "placeholder", orNull(q.Placeholder), "multiline", orNull(q.Multiline),
		"schema", orNull(q.Schema), "changes", q.Changes, "default_value", q.Default, "response_value", q.Answer,
	).All() {
		if list, isList := v.([]any); v != nil && (!isList || len(list) > 0 || key == "response_value") {
			metadata.Set(key, v)
		}
	}
}
