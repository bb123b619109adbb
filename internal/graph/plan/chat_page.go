package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

const (
	defaultChatPerMinute = 10
	defaultChatPerDay    = 1000
)

// ChatPage is how a workflow meets visitors, who have no account.
type ChatPage struct {
	Greeting string
	// PerMinute bounds the messages of one visitor, and PerDay those of all together.
	PerMinute, PerDay int
}

// TakesChat reports whether a node takes a turn's message.
func (p *Plan) TakesChat() bool {
	return slices.ContainsFunc(p.Nodes, func(n *Node) bool { return n.Has(node.TakesChatMessage) })
}

func (b *builder) readChatPage(stored *value.Object) {
	refuse := func(name, hint string) {
		b.Refuse("SETTING_INVALID", "workflow", "The workflow's %q is %s.", name, value.JSON(stored.Get(name))).Hint = hint
	}
	count := func(name string, usual int) int {
		n, isNumber := value.Number(stored.Get(name))
		if stored.Get(name) != nil && (!isNumber || n < 1 || n > 1e9 || n != math.Trunc(n)) {
			refuse(name, "Use a whole number from 1 to 1000000000.")
		}
		return cmp.Or(int(n), usual)
	}
	page := &ChatPage{stored.Text("chat_greeting"), count("chat_messages_per_minute", defaultChatPerMinute), count("chat_messages_per_day", defaultChatPerDay)}
	if greeting := stored.Get("chat_greeting"); greeting != nil && greeting != page.Greeting {
		refuse("chat_greeting", "Use text.")
	}
	if on, isFlag := stored.Get("chat_page").(bool); on {
		b.Settings.ChatPage = page
	} else if !isFlag && stored.Get("chat_page") != nil {
		refuse("chat_page", "Use true or false.")
	}
}

// checkChatPage refuses a page on which every message would be refused.
func (b *builder) checkChatPage() {
	if b.Settings.ChatPage == nil {
		return
	} else if !b.TakesChat() {
		b.Refuse("SETTING_INVALID", "workflow", "The workflow has a chat page, and no chat input to take its messages.").Hint = `Add a chat_input node, or turn "chat_page" off.`
	} else if err := b.CheckInputs(nil); err != nil {
		b.Refuse("SETTING_INVALID", "workflow", "The workflow has a chat page, whose visitors send only a message. %v", err).Hint = `Make its inputs optional, or turn "chat_page" off.`
	}
}
