package llm

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// turn is a reply as it arrives.
type turn struct {
	onText func(string)
	text   strings.Builder
	calls  []*partialCall
	// attachments are what the provider wants back with the turn.
	attachments value.Object
	usage       node.Usage

	truncated, refused bool
	refusal            string
}

type partialCall struct {
	index     int64
	id, name  string
	arguments strings.Builder
	// again is the last piece of the arguments, if it may be all of them once more.
	again       string
	attachments value.Object
}

func (t *turn) write(text string) {
	t.text.WriteString(text)
	if text != "" && t.onText != nil {
		t.onText(text)
	}
}

// written is in bytes.
func (t *turn) written() int {
	size := t.text.Len()
	for _, call := range t.calls {
		size += len(call.name) + call.arguments.Len()
	}
	return size
}

// add takes the next piece of a call's arguments. Some servers send them again
// whole, after the pieces or in place of the next one (H20).
func (c *partialCall) add(piece string) {
	if piece == "" {
		return
	}
	sofar := c.arguments.String()
	switch {
	case strings.HasPrefix(strings.TrimSpace(piece), "{") && c.closed() != nil:
		c.arguments.Reset()
		c.again = ""
	case strings.HasPrefix(piece, sofar), c.again != "" && strings.HasPrefix(piece, c.again):
		c.again = piece // Or else it opens a nested object. Only the end tells.
	default:
		c.again = ""
	}
	c.arguments.WriteString(piece)
}

// closed returns the arguments if they are a whole object by now.
func (c *partialCall) closed() *value.Object {
	if sofar := strings.TrimSpace(c.arguments.String()); strings.HasSuffix(sofar, "}") {
		return parseObject(sofar)
	}
	return nil
}

func parseObject(text string) *value.Object {
	parsed, _ := value.ParseJSON([]byte(text))
	object, _ := parsed.(*value.Object)
	return object
}

// finish returns the arguments: an object, or else what the model wrote. A call
// that may have been cut is whole only if its object has closed.
func (c *partialCall) finish(mayBeCut bool) (arguments any, whole bool) {
	text := strings.TrimSpace(c.arguments.String())
	if object := parseObject(text); object != nil || mayBeCut {
		return object, object != nil
	}
	if object := parseObject(c.again); object != nil {
		return object, true
	}
	if text == "" || text == "null" {
		return &value.Object{}, true
	}
	return text, true
}

// message gives each call an id that no other has, here or in the conversation.
// Some servers send none, and some number every turn's calls from 0.
func (t *turn) message(p Provider, earlier []node.Message) node.Message {
	m := node.Message{Role: node.RoleAssistant, Content: t.text.String()}
	for i, call := range t.calls {
		arguments, whole := call.finish(t.truncated && (i == len(t.calls)-1 || call.arguments.Len() > 0))
		if !whole || call.name == "" {
			continue
		}
		declares := func(m node.Message) bool {
			return slices.ContainsFunc(m.ToolCalls, func(other node.ToolCall) bool { return other.ID == call.id })
		}
		if call.id == "" || declares(m) || slices.ContainsFunc(earlier, declares) {
			call.id = "call_" + rand.Text()
		}
		m.ToolCalls = append(m.ToolCalls, node.ToolCall{ID: call.id, Name: call.name, Arguments: arguments, ProviderData: attach(p, &call.attachments)})
	}
	if m.ToolCalls != nil { // Providers want it back only in the middle of their work.
		m.ProviderData = attach(p, &t.attachments)
	}
	return m
}

func attach(p Provider, attachments *value.Object) any {
	if attachments.Len() == 0 {
		return nil
	}
	return value.ObjectOf(p.Name, attachments)
}

// keepOthers copies the members that are not among those known.
func keepOthers(into, from *value.Object, known ...string) {
	for key, v := range from.All() {
		if v != nil && !slices.Contains(known, key) {
			into.Set(key, v)
		}
	}
}
