package conversation

import (
	"cmp"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// Read takes rows in the flat shape, or in the buffer's, where all but role and
// content is under "metadata". It drops, and counts, those with no role (MEM-5).
func Read(rows []any) (messages []node.Message, dropped int) {
	for _, row := range rows {
		o, _ := row.(*value.Object)
		role := strings.TrimSpace(o.Text("role"))
		if role == "" {
			dropped++
			continue
		}
		m := node.Message{
			Role: role, Content: value.Text(o.Get("content")), ToolCallID: value.Text(Member(o, "tool_call_id")),
			Failed: Member(o, "is_error") == true, ProviderData: Member(o, "provider_data"),
		}
		images, _ := Member(o, "images").([]any)
		for _, image := range images {
			m.Images = append(m.Images, value.Text(image))
		}
		calls, _ := Member(o, "tool_calls").([]any)
		m.ToolCalls = ReadCalls(calls)
		messages = append(messages, m)
	}
	return messages, dropped
}

// Member reads a row in either shape.
func Member(row *value.Object, name string) any {
	if v := row.Get(name); v != nil {
		return v
	}
	return row.Object("metadata").Get(name)
}

// ReadCalls takes calls in Weir's shape or in OpenAI's (MEM-11), and drops those
// with no name (RT-TOOL-10).
func ReadCalls(rows []any) (calls []node.ToolCall) {
	for _, row := range rows {
		o, _ := row.(*value.Object)
		function := cmp.Or(o.Object("function"), o)
		call := node.ToolCall{ID: CallID(o), Name: strings.TrimSpace(function.Text("name")), ProviderData: o.Get("provider_data")}
		if call.Arguments = o.Get("args"); call.Arguments == nil {
			call.Arguments = function.Get("arguments")
		}
		if call.Arguments = asObject(call.Arguments); call.Name != "" {
			calls = append(calls, call)
		}
	}
	return calls
}

// CallID reads either spelling of a call's id (MEM-11).
func CallID(call *value.Object) string {
	return cmp.Or(value.Text(call.Get("tool_call_id")), value.Text(call.Get("id")))
}

// asObject reads arguments that are empty, or that are JSON in a text. Any others stay text.
func asObject(arguments any) any {
	if object, ok := arguments.(*value.Object); ok {
		return object
	}
	text := strings.TrimSpace(value.Text(arguments))
	if text == "" || text == "[]" { // PHP writes an empty object as [].
		return &value.Object{}
	}
	parsed, _ := value.ParseJSON([]byte(text))
	if object, ok := parsed.(*value.Object); ok {
		return object
	}
	return text
}
