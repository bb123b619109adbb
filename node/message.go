package node

// The roles of a [Message].
const (
	RoleSystem    = "system"
	RoleUser      = "user"
	RoleAssistant = "assistant"
	RoleTool      = "tool"
)

// Message is one turn of a conversation with a model.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	// Images are addresses, or data: URLs.
	Images []string `json:"images,omitempty"`
	// ToolCalls are those that an assistant's turn asks for.
	ToolCalls []ToolCall `json:"tool_calls,omitempty"`
	// ToolCallID is the call that a tool's turn answers, and Failed whether that went wrong.
	ToolCallID string `json:"tool_call_id,omitzero"`
	Failed     bool   `json:"is_error,omitzero"`
	// ProviderData is what the provider attached to the turn, and wants back unchanged.
	ProviderData any `json:"provider_data,omitzero"`
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID   string `json:"tool_call_id"`
	Name string `json:"name"`
	// Arguments is an object. If the model wrote anything else, it is that text.
	Arguments any `json:"args"`
	// ProviderData is what the provider attached to the call, and wants back unchanged.
	ProviderData any `json:"provider_data,omitzero"`
}
