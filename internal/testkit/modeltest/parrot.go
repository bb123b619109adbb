package modeltest

import (
	"strings"

	"github.com/weirflow/weir/node"
)

// Parrot is a responder that needs no script. It makes a call of each line
// "call TOOL ARGUMENTS" in the user's message, reads out a tool's result, and repeats anything else.
func Parrot(request Request) Reply {
	last := request.Last()
	if last.Role == node.RoleTool {
		return Say("The tool said: " + last.Content)
	}
	var calls []Call
	for line := range strings.Lines(last.Content) {
		if rest, isCall := strings.CutPrefix(strings.TrimSpace(line), "call "); isCall {
			name, arguments, _ := strings.Cut(rest, " ")
			calls = append(calls, Call{Name: name, Arguments: arguments})
		}
	}
	if calls != nil {
		return Reply{Calls: calls}
	}
	return Say("You said: " + last.Content)
}
