// Package weir runs workflows from Go, and builds the weir command.
//
// Open an [App] with your own nodes, read a workflow with package workflow, and
// run it:
//
//	app, err := weir.Open(weir.Config{Nodes: []*node.Processor{shout}})
//	w, err := workflow.ReadFile("greet.yaml")
//	run, err := app.Run(ctx, w, weir.Input{Values: map[string]any{"name": "Ada"}})
//	fmt.Println(run.Outputs.Text("greeting"))
//
// A run that needs a person comes back paused, with its questions, and goes on
// at [Run.Answer]. Package node says how to write a node, and [Main] gives a
// program of your own the whole command line.
package weir
