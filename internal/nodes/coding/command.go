package coding

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/weirflow/weir/internal/clients/proc"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type commandIn struct {
	program
	Stdin       any  `json:"stdin" format:"multiline" title:"Standard input" doc:"What the program reads. Any value but a text is written as JSON."`
	InWorkspace bool `json:"in_workspace" node:"setting" default:"false" doc:"Run it in the run's workspace. What it changes there becomes a commit."`
	FailOnError bool `json:"fail_on_error" node:"setting" default:"false" doc:"Fail if its exit code is not 0."`
	MaxOutput   int  `json:"max_output" node:"setting" group:"advanced" default:"1048576" min:"0" max:"33554432" doc:"How many bytes of each output are kept."`
}

type commandOut struct {
	Stdout    string `json:"stdout" title:"Standard output" doc:"What it printed."`
	Stderr    string `json:"stderr" title:"Standard error" doc:"What it printed there."`
	ExitCode  int    `json:"exit_code" doc:"0 for success. A signal gives 128 and its number."`
	Truncated bool   `json:"truncated" doc:"Whether the end of an output is missing."`
}

func command() *node.Processor {
	return node.New("weir:command", runCommand, supervised("Command", "mdi:console", "Runs a program, and gives what it printed.", "ask",
		node.HasSideEffects, node.HasTranscript, checksProgram, node.StandIn(func(ctx context.Context, in commandIn) (commandOut, error) {
			node.TestNote(ctx, "%.200q was not run.", proc.Hide(ctx, in.String()))
			_, err := in.command()
			return commandOut{}, err
		}))...)
}

func runCommand(ctx context.Context, in commandIn) (out commandOut, err error) {
	var w *workspace
	if in.InWorkspace {
		if w, err = openWorkspace(ctx); err != nil {
			return out, err
		}
		defer w.close()
	}
	stdout, stderr := &proc.Head{Limit: in.MaxOutput}, &proc.Head{Limit: in.MaxOutput}
	out.ExitCode, err = in.run(ctx, w, value.Text(in.Stdin), stdout, stderr)
	out.Stdout, out.Stderr, out.Truncated = textOf(ctx, stdout), textOf(ctx, stderr), stdout.Cut || stderr.Cut
	if out.Truncated {
		node.Warn(ctx, fmt.Sprintf("Only the first %d bytes of the program's output are kept. The setting max_output changes that.", in.MaxOutput))
	}
	if ended := fmt.Sprintf("The program ended with the exit code %d.", out.ExitCode); err == nil && out.ExitCode != 0 && in.FailOnError {
		err = failure("command_failed", "%s", strings.TrimSpace(ended+" "+lastLine(proc.Hide(ctx, out.Stderr))))
	} else if err == nil && out.ExitCode != 0 {
		node.Warn(ctx, ended)
	}
	if stopped, is := errors.AsType[*node.Error](err); is && out.ExitCode != 0 {
		stopped.Details = value.ObjectOf("stdout", out.Stdout, "stderr", out.Stderr, "exit_code", out.ExitCode, "truncated", out.Truncated)
	}
	return out, err
}

func textOf(ctx context.Context, output *proc.Head) string {
	kept := output.Text(ctx)
	for cut := 1; output.Cut && cut < utf8.UTFMax && len(kept) > 0 && !utf8.ValidString(kept); cut++ { // The limit may fall inside a character.
		kept = kept[:len(kept)-1]
	}
	if !utf8.ValidString(kept) {
		node.Warn(ctx, "The program printed bytes that are not UTF-8, and they are replaced. Have it encode them, as with base64.")
	}
	return strings.ToValidUTF8(kept, "\uFFFD")
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return fmt.Sprintf("%.300s", text[strings.LastIndex(text, "\n")+1:])
}
