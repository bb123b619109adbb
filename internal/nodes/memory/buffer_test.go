package memory_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/internal/testkit"
	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// rows reads a conversation such as "user:Hi calls:a,b result:a=5".
func rows(script, idKey string) (list []any) {
	for word := range strings.FieldsSeq(script) {
		switch kind, rest, _ := strings.Cut(word, ":"); kind {
		case "calls":
			var calls []any
			for id := range strings.SplitSeq(rest, ",") {
				calls = append(calls, value.ObjectOf(idKey, id, "name", "tool"))
			}
			list = append(list, value.ObjectOf("role", "assistant", "content", "", "metadata", value.ObjectOf("tool_calls", calls)))
		case "result", "healed":
			id, content, _ := strings.Cut(rest, "=")
			list = append(list, value.ObjectOf("role", "tool", "content", content, "metadata", value.ObjectOf("tool_call_id", id, "healed", kind == "healed")))
		default:
			list = append(list, value.ObjectOf("role", kind, "content", rest))
		}
	}
	return list
}

// script is the reverse of rows.
func script(list []any, idKey string) string {
	words := make([]string, len(list))
	for i, row := range list {
		row := row.(*value.Object)
		switch metadata := row.Object("metadata"); {
		case metadata.Has("tool_calls"):
			var ids []string
			for _, call := range metadata.List("tool_calls") {
				ids = append(ids, call.(*value.Object).Text(idKey))
			}
			words[i] = "calls:" + strings.Join(ids, ",")
		case metadata.Get("healed") == true && row.Text("content") == "Tool call was interrupted; no result." && row.Get("timestamp") != nil:
			words[i] = "healed:" + metadata.Text("tool_call_id")
		case row.Text("role") == "tool":
			words[i] = "result:" + metadata.Text("tool_call_id") + "=" + row.Text("content")
		default:
			words[i] = row.Text("role") + ":" + row.Text("content")
		}
	}
	return strings.Join(words, " ")
}

func TestAppending(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, covers, stored, given, want string
		window, appended                  int
	}{
		{"a stored result is not repeated", "MEM-1", "calls:a result:a=1", "result:a=2", "calls:a result:a=1", 0, 0},
		{"nor is one of the same job", "MEM-1", "calls:a", "result:a=1 result:a=2", "calls:a result:a=1", 0, 1},
		{"nor one from long ago", "MEM-1 MEM-14", "calls:a result:a=1 user:Hi assistant:So", "result:a=2 user:Hi", "calls:a result:a=1 user:Hi assistant:So user:Hi", 0, 1},
		{"calls may be known from several turns", "MEM-2 MEM-14", "calls:a calls:b assistant:So", "calls:a,b", "calls:a calls:b assistant:So", 0, 0},
		{"or from the same job", "MEM-2", "user:Hi", "calls:a calls:a", "user:Hi calls:a", 0, 1},
		{"a turn with no calls is no repeat", "MEM-2", "assistant:So", "assistant:So", "assistant:So assistant:So", 0, 1},
		{"the new call may be the first", "MEM-2", "calls:a", "calls:b,a", "calls:a calls:b,a", 0, 1},
		{"every open call is healed, once and uncounted", "MEM-3 MEM-14", "calls:a,b calls:c", "user:1 user:2", "calls:a,b healed:a healed:b calls:c healed:c user:1 user:2", 0, 2},
		{"a system's turn or a call heals nothing", "MEM-3", "calls:a", "system:Be calls:b", "calls:a system:Be calls:b", 0, 2},
		{"a result replaces only its own placeholder", "MEM-10 MEM-14", "calls:a,b user:Hi", "result:b=1", "calls:a,b healed:a result:b=1 user:Hi", 0, 0},
		{"calls that are all known are dropped", "MEM-2", "calls:a,b", "calls:b,a", "calls:a,b", 0, 0},
		{"one new call keeps its turn", "MEM-2", "calls:a", "calls:a,b", "calls:a calls:a,b", 0, 1},
		{"a user's turn heals in place", "MEM-3", "calls:a,b assistant:So result:b=1", "user:Hi", "calls:a,b healed:a assistant:So result:b=1 user:Hi", 0, 1},
		{"no other turn heals", "MEM-3", "calls:a,b", "result:b=1 assistant:So", "calls:a,b result:b=1 assistant:So", 0, 2},
		{"a late result takes its placeholder's place, once", "MEM-10", "calls:a user:Hi", "result:a=1 result:a=2", "calls:a result:a=1 user:Hi", 0, 0},
		{"a placeholder replaces nothing", "MEM-10", "calls:a user:Hi", "healed:a=other", "calls:a healed:a user:Hi", 0, 0},
		{"an empty turn does not count", "MEM-14", "user:Hi", "assistant:", "user:Hi", 0, 0},
		{"a full window still counts what it took", "MEM-14", "user:1 assistant:2", "user:3", "assistant:2 user:3", 2, 1},
		{"a result leaves with its call", "", "user:1 calls:a,b result:a=1 result:b=2", "assistant:3", "assistant:3", 3, 1},
		{"the newest result keeps its call", "", "user:1 calls:a,b result:a=1", "result:b=2", "calls:a,b result:a=1 result:b=2", 2, 1},
	} {
		for _, idKey := range []string{"tool_call_id", "id"} {
			t.Run(c.name+" by "+idKey, func(t *testing.T) {
				t.Parallel()
				testkit.Covers(t, strings.Fields(c.covers+" MEM-11")...)
				s := open(t, weir.Config{})
				add := func(turns string, window int) *value.Object {
					text := single("w", "conversation_buffer", fmt.Sprintf("role: user, max_messages: %d", window), "messages", "count", "appended", "appended_any")
					return s.run(text+"inputs: {message: it.message}", weir.Input{Session: "s", Values: map[string]any{"message": rows(turns, idKey)}}).Outputs
				}
				add(c.stored, 0)
				got := add(c.given, c.window)
				same(t, "the buffer", script(got.List("messages"), idKey), c.want)
				same(t, "the counts", fmt.Sprint(got.Get("count"), got.Get("appended"), got.Get("appended_any")), fmt.Sprint(len(strings.Fields(c.want)), c.appended, c.appended > 0))
				if repeated := c.appended == 0 && c.given != "assistant:"; repeated && !strings.Contains(s.log.String(), `level=DEBUG msg="a conversation had`) {
					t.Errorf("the repeat is not in the log: %s", &s.log)
				}
				add("", 1)
				same(t, "after a node that only read", script(add("", 0).List("messages"), idKey), c.want)
			})
		}
	}
}

func TestHealingKeepsWhatRowsCarryAndPrefersToolCallID(t *testing.T) {
	t.Parallel()
	testkit.Covers(t, "MEM-3", "MEM-11")
	synctest.Test(t, func(t *testing.T) {
		const turns = `[{role: assistant, content: "", timestamp: 5, metadata: {mine: 1, tool_calls: [{id: other, tool_call_id: a}]}}, {role: user, content: Hi}]`
		run := open(t, weir.Config{}).run(single("w", "conversation_buffer", "scope: workflow, message: "+turns, "messages"), weir.Input{})
		same(t, "the buffer", value.JSON(run.Outputs.List("messages")[:2]), fmt.Sprintf(
			`[{"role":"assistant","content":"","timestamp":5,"metadata":{"mine":1,"tool_calls":[{"id":"other","tool_call_id":"a"}]}},`+
				`{"role":"tool","content":"Tool call was interrupted; no result.","timestamp":%d,"metadata":{"tool_call_id":"a","healed":true}}]`, time.Now().Unix()))
	})
}

// The mock refuses a call without its result, and a result without its call.
func TestASmallWindowNeverPartsACallFromItsResult(t *testing.T) {
	testkit.Covers(t, "H19")
	const loop = `
id: w
nodes:
  chat: {type: chat_input}
  agent: {type: agent, config: {max_messages: %d}}
  add: {type: calculator, label: add, config: {operation: add}}
  reply: {type: chat_output}
edges: [chat.message -> agent.message, add.tool -> agent.tool, agent.text -> reply.message]`
	for _, kind := range modeltest.Kinds {
		for window := 1; window <= 5; window++ {
			mock := modeltest.Start(t)
			mock.Setenv(t, kind)
			mock.Respond(func(request modeltest.Request) modeltest.Reply {
				if last := request.Last(); last.Role == node.RoleUser {
					return modeltest.Use(request.Tools[0].Name, `{"values": [`+last.Content+`, 10]}`)
				}
				return modeltest.Parrot(request)
			})
			s := open(t, weir.Config{})
			for turn := 1; turn <= 5; turn++ {
				run := s.run(fmt.Sprintf(loop, window), weir.Input{Session: "s", Message: fmt.Sprint(turn)})
				same(t, "the reply", run.Replies[0], fmt.Sprint("The tool said: ", 10+turn))
			}
			// Anthropic's API needs a user's turn first, which its client adds.
			if last := mock.Requests()[8].Messages; len(last) > window+1 || len(last) < min(window, 2) {
				t.Errorf("a window of %d began the last turn with %v", window, last)
			}
		}
	}
}
