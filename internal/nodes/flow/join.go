package flow

import (
	"context"
	"fmt"
	"strconv"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type joinIn struct {
	namedInputs
	WaitFor any `json:"wait_for" node:"setting,verbatim" default:"\"all\"" doc:"When to go on: once \"all\" inputs have arrived, \"any\" one has, or a number of them have; or \"settled\", once no more can arrive."`
}

type joinOut struct {
	Values *value.Object `json:"values" doc:"What arrived, by the name of its port."`
	List   []any         `json:"list" doc:"What arrived, in the order of the ports."`
	Count  int           `json:"count" doc:"How many ports received a value."`
}

func join() *node.Processor {
	return node.New("weir:join", joinInputs, node.JoinsWhen(quorum), node.ValidatesSettings(checkWaitFor), node.Description{
		Label:    "Join",
		Summary:  "Waits for all, any or a number of its inputs, and gives those that arrived.",
		Category: "logic",
		Icon:     "mdi:source-merge",
	})
}

func joinInputs(_ context.Context, in joinIn) (joinOut, error) {
	arrived := value.NewObject(len(in.Ports))
	for _, port := range in.Ports {
		if v, ok := in.Values.Lookup(port.Name); ok {
			arrived.Set(port.Name, v)
		}
	}
	return joinOut{Values: arrived, List: arrived.Values(), Count: arrived.Len()}, nil
}

func quorum(settings *value.Object) int {
	count, _ := readWaitFor(settings)
	return count
}

func checkWaitFor(settings *value.Object, _ node.Expressions) []node.Finding {
	if _, ok := readWaitFor(settings); ok {
		return nil
	}
	return []node.Finding{{
		Setting: "wait_for",
		Message: fmt.Sprintf("A join cannot wait for %.200s.", value.JSON(settings.Get("wait_for"))),
		Hint:    "Use all, any, settled, or a whole number from 1.",
	}}
}

// readWaitFor also takes a number as text, which is what a form's field saves.
func readWaitFor(settings *value.Object) (count int, ok bool) {
	text := value.Text(settings.Get("wait_for"))
	switch text {
	case "", "all":
		return node.JoinAll, true
	case "any":
		return 1, true
	case "settled":
		return node.JoinSettled, true
	}
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return node.JoinAll, false
	}
	return count, true
}
