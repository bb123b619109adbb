package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/workflow"
)

// runner is one `weir run`.
type runner struct {
	transcript transcript
	catalogFlags
	launchFlags
	allowHosts, answers []string
	saves               []string
	yes, asJSON, test   bool
	standIns            string

	stdout, stderr io.Writer
	// prompt is nil when there is no terminal to ask at.
	prompt   *prompt
	progress bool
	problems workflow.Problems
	results  local.Results
}

func runCommand(options local.Options) *cobra.Command {
	r := &runner{catalogFlags: catalogFlags{options: options}}
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Run a workflow file to its end",
		Example: `  weir run price.yaml --input url=https://example.com/order.json
  weir run chat.yml --message "Hi there" --answer uppercase --json`,
		Args: takes(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error { return r.execute(cmd, args[0]) },
	}
	r.catalogFlags.register(cmd)
	r.launchFlags.register(cmd)
	cmd.Flags().StringArrayVar(&r.answers, "answer", nil, "answer the next question with `VALUE`; may repeat")
	cmd.Flags().StringArrayVar(&r.saves, "save", nil, "write an output's file to a path or into a folder, as `OUTPUT=PATH`")
	cmd.Flags().BoolVar(&r.yes, "yes", false, "approve every confirmation gate")
	cmd.Flags().BoolVar(&r.test, "test", false, "run it as a test, in which nodes may call their stand-ins")
	cmd.Flags().StringVar(&r.standIns, "stand-ins", "", "run it as a test, with `all` the stand-ins that there are, or none")
	cmd.Flags().StringSliceVar(&r.allowHosts, "allow-host", nil, "let nodes call an internal `HOST`, HOST:PORT or CIDR range")
	cmd.Flags().BoolVar(&r.options.AllowCommands, "allow-commands", options.AllowCommands, "let nodes start programs: commands, git, coding agents and MCP servers")
	cmd.Flags().BoolVar(&r.asJSON, "json", false, "print the status, outputs, results, warnings and error as JSON")
	return cmd
}

func (r *runner) execute(cmd *cobra.Command, path string) error {
	r.stdout, r.stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
	r.progress = term.IsTerminal(int(os.Stderr.Fd()))
	if r.progress && term.IsTerminal(int(os.Stdin.Fd())) {
		r.prompt = newPrompt(os.Stdin, r.stderr)
	}
	r.options.AllowHosts = append(r.allowHosts, r.options.AllowHosts...)
	host, err := r.open()
	if err != nil {
		return err
	}
	defer host.Close()
	p, problems := load(host, path)
	r.problems = problems
	if report(r.stderr, problems); p == nil {
		return r.refuse(nil)
	}
	if err := checkSaves(r.saves, p.Graph.Workflow.Outputs); err != nil {
		return r.refuse(err)
	}
	launch, err := r.launch(cmd, p.InputKind, host.Engine.Files.Create)
	if err == nil {
		err = checkTrigger(p, launch)
	}
	if err == nil {
		launch.Test, err = engine.TestOf(r.test, engine.StandIns(r.standIns))
	}
	if err != nil {
		return r.refuse(err)
	}
	run, err := host.Start(p, launch, r.watch)
	if err != nil {
		return r.refuse(err)
	}
	driveErr := r.drive(cmd.Context(), run)
	if report := run.Report(); driveErr == nil && report.Status == engine.StatusCompleted {
		if err := r.save(cmd.Context(), host.Engine.Files, report.Outputs); err != nil {
			driveErr = failed(err)
		}
	}
	if err := r.print(run, len(p.Graph.Workflow.Outputs)); driveErr == nil {
		return err
	}
	return driveErr
}

// drive answers questions for as long as it has answers, or somebody to ask.
func (r *runner) drive(ctx context.Context, run *local.Run) error {
	for {
		if err := run.Advance(ctx); err != nil {
			return failed(err)
		}
		open := run.Questions()
		if len(open) == 0 {
			break
		}
		if answered, err := r.answer(ctx, run, open); ctx.Err() != nil {
			return run.Cancel(ctx)
		} else if !answered {
			return err
		}
	}
	if len(r.answers) > 0 {
		say(r.stderr, "warning: no question was left for --answer %q.", r.answers[0])
	}
	return nil
}

func (r *runner) answer(ctx context.Context, run *local.Run, open []engine.Question) (answered bool, err error) {
	for _, q := range open {
		if q.Gate != nil && r.yes {
			return true, r.give(ctx, run, q, true)
		}
	}
	q := open[0]
	var answer any
	switch {
	case len(r.answers) > 0:
		text := r.answers[0]
		r.answers = r.answers[1:]
		if answer, err = question.FromText(q.Question, text); err == nil {
			answer, err = question.Check(q.Question, answer)
		}
		if err != nil {
			return false, fmt.Errorf("--answer %q does not fit node %q: %w", text, q.NodeID, err)
		}
	case r.prompt != nil:
		if answer, err = r.prompt.ask(ctx, q); errors.Is(err, io.EOF) {
			return false, nil
		} else if err != nil {
			return false, failed(err)
		}
	default:
		return false, nil
	}
	err = r.give(ctx, run, q, answer)
	return err == nil, err
}

func (r *runner) give(ctx context.Context, run *local.Run, q engine.Question, answer any) error {
	err := run.Answer(ctx, q.ID, answer)
	if errors.Is(err, engine.ErrExpired) {
		say(r.stderr, "warning: the question of node %q had expired, so the answer does not count.", q.NodeID)
		return nil
	}
	return err
}
