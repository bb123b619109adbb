package acp

import (
	"cmp"
	"encoding/json"
	"strings"
	"sync"
)

// Update is news of a turn. One of its parts is set.
type Update struct {
	Message, Thought string
	Plan             []PlanStep
	Call             *ToolCall
	// NewCall is whether that is the first news of it.
	NewCall bool
	// Context is how many tokens the conversation has come to.
	Context int64
}

// PlanStep has the status "pending", "in_progress" or "completed".
type PlanStep struct {
	Content string `json:"content"`
	Status  string `json:"status"`
}

// ToolCall is all that is known of one so far.
type ToolCall struct {
	ID                  string `json:"toolCallId"`
	Title, Kind, Status string
	RawInput            json.RawMessage
	Content             []struct {
		Content       content
		Path, NewText string
	}
}

type content struct{ Type, Text string }

func (c content) String() string {
	if c.Type == "text" || c.Type == "" {
		return c.Text
	}
	return "[" + c.Type + "]"
}

// Output is the text that the newest update has brought.
func (c *ToolCall) Output() string {
	var parts []string
	for _, part := range c.Content {
		parts = append(parts, strings.TrimSpace(part.Content.String()+part.Path+"\n"+part.NewText))
	}
	return strings.Join(parts, "\n")
}

// calls remembers those that are under way, since an update has only what has changed.
type calls struct {
	mu   sync.Mutex
	open map[string]ToolCall
}

func (cs *calls) merge(c ToolCall) ToolCall {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	known := cs.open[c.ID]
	c.Title, c.Kind, c.Status = cmp.Or(c.Title, known.Title), cmp.Or(c.Kind, known.Kind, "other"), cmp.Or(c.Status, known.Status, "pending")
	if c.RawInput == nil || string(c.RawInput) == "null" {
		c.RawInput = known.RawInput
	}
	if cs.open == nil {
		cs.open = map[string]ToolCall{}
	}
	if cs.open[c.ID] = (ToolCall{Title: c.Title, Kind: c.Kind, Status: c.Status, RawInput: c.RawInput}); c.Status == "completed" || c.Status == "failed" {
		cs.open[c.ID] = ToolCall{Title: c.Title, Kind: c.Kind, Status: c.Status}
	}
	return c
}

// update passes over the kinds that Weir does not know, since the protocol keeps gaining them.
func (a *Agent) update(params json.RawMessage) error {
	var message struct{ Update json.RawMessage }
	var head struct{ SessionUpdate string }
	if err := cmp.Or(json.Unmarshal(params, &message), json.Unmarshal(message.Update, &head)); err != nil || a.inTurn.Load() == nil {
		return err
	}
	var body struct {
		Content content
		Entries []PlanStep
		Used    int64
	}
	switch kind := head.SessionUpdate; kind {
	case "tool_call", "tool_call_update":
		var call ToolCall
		if err := json.Unmarshal(message.Update, &call); err != nil {
			return err
		}
		a.host.Update(Update{Call: new(a.calls.merge(call)), NewCall: kind == "tool_call"})
	case "agent_message_chunk", "agent_thought_chunk", "plan", "usage_update":
		if err := json.Unmarshal(message.Update, &body); err != nil {
			return err
		}
		update := Update{Message: body.Content.String(), Plan: body.Entries, Context: body.Used}
		if kind == "agent_thought_chunk" {
			update.Message, update.Thought = "", update.Message
		}
		a.host.Update(update)
	}
	return nil
}
