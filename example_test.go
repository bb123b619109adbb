package weir_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/workflow"
)

func Example() {
	type Text struct {
		Text string `json:"text" node:"required"`
	}
	shout := node.New("shout", func(_ context.Context, in Text) (Text, error) {
		return Text{strings.ToUpper(in.Text) + "!"}, nil
	})
	app, err := weir.Open(weir.Config{Nodes: []*node.Processor{shout}})
	check(err)
	defer app.Close()

	w, err := workflow.Parse("greet.yaml", []byte(`
inputs: {name: loud.text}
nodes: {loud: {type: shout}}
outputs: {greeting: loud.text}`))
	check(err)
	run, err := app.Run(context.Background(), w, weir.Input{Values: map[string]any{"name": "hello"}})
	check(err)
	fmt.Println(run.Outputs.Text("greeting"))
	// Output: HELLO!
}

func ExampleRun_Answer() {
	app, err := weir.Open(weir.Config{})
	check(err)
	defer app.Close()
	w, err := workflow.ReadFile("examples/approval.yaml")
	check(err)

	run, err := app.Run(context.Background(), w, weir.Input{})
	check(err)
	question := run.Questions[0]
	fmt.Println(run.Status, "-", question.Message)

	check(run.Answer(context.Background(), question.ID, true))
	fmt.Println(run.Status, "-", run.Replies[0])
	// Output:
	// paused - Publish the release notes?
	// completed - Published.
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
