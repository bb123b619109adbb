package nodetest_test

import (
	"context"
	"strings"
	"testing"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/node/nodetest"
	"github.com/weirflow/weir/value"
)

type echoIn struct {
	Word  string `json:"word" node:"required"`
	Times int    `json:"times" default:"2" max:"3"`
}

type echoOut struct {
	Text string `json:"text" node:"hidden"`
}

var echo = node.New("echo", func(ctx context.Context, in echoIn) (echoOut, error) {
	answer, err := node.Ask(ctx, node.Question{Kind: node.Text, Message: "End with?"})
	if err != nil {
		return echoOut{}, err
	}
	node.Warn(ctx, "loud")
	return echoOut{strings.Repeat(in.Word, in.Times) + answer.Value.(string)}, nil
}, node.PausesRun, node.HasSideEffects,
	node.Variant{ID: "another", Changes: value.ObjectOf("parameters", value.ObjectOf("times", value.ObjectOf("default", 3)))})

func TestANodeRunsWithItsDefaultsChecksAndQuestions(t *testing.T) {
	word := map[string]any{"word": "ho"}
	if r := nodetest.Run(t, echo, nodetest.Call{Inputs: word}); !r.Paused || r.Questions[0].Message != "End with?" {
		t.Errorf("with no answer: %+v", r)
	}
	if r := nodetest.Run(t, echo, nodetest.Call{Inputs: word, Answers: []any{"!"}}); r.Outputs.Text("text") != "hoho!" || r.Warnings[0] != "loud" {
		t.Errorf("with an answer: %+v", r)
	}
	if r := nodetest.Run(t, echo, nodetest.Call{Inputs: word, Settings: map[string]any{"times": 4}}); r.Err == nil || r.Err.Code != "R6_CONFIG_INVALID" {
		t.Errorf("with a bad setting: %+v", r)
	}
}
