package agent_test

import (
	"strings"
	"testing"

	"github.com/weirflow/weir/internal/testkit/modeltest"
	"github.com/weirflow/weir/internal/testkit/servertest"
	"github.com/weirflow/weir/node"
)

func TestAnAgentThatIsAToolStartsEachCallAfresh(t *testing.T) {
	mock := modeltest.Start(t)
	mock.Respond(func(request modeltest.Request) modeltest.Reply {
		var asked []string
		for _, message := range request.Messages {
			if message.Role == node.RoleUser && strings.HasPrefix(message.Content, "task") {
				asked = append(asked, message.Content)
			}
		}
		if asked != nil {
			return modeltest.Say(strings.Join(asked, " and "))
		}
		return modeltest.Parrot(request)
	})
	s := servertest.SpawnWith(t, mock.Env("openai"), "")
	for config, want := range map[string]string{"{}": `"task 2"`, "{memory: session}": `"task 1 and task 2"`} {
		s.Publish(`{id: w, outputs: {text: boss.text}, edges: [chat.message -> boss.message, helper.tool -> boss.tool],
		  nodes: {chat: {type: chat_input}, boss: {type: agent}, helper: {type: agent, config: ` + config + `}}}`)
		session := s.Chat("w")
		s.Say(session, `call helper {"message": "task 1"}`)
		if told := s.Say(session, `call helper {"message": "task 2"}`).String("outputs.text"); !strings.Contains(told, want) {
			t.Errorf("%s: got %s", config, told)
		}
	}
}
