package cli

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/sched"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

// outcome is what `weir run --json` prints.
type outcome struct {
	Status    engine.Status     `json:"status"`
	Outputs   *value.Object     `json:"outputs"`
	Results   *value.Object     `json:"results"`
	Warnings  []sched.Warning   `json:"warnings"`
	Error     *engine.Failure   `json:"error"`
	Usage     node.Usage        `json:"usage,omitzero"`
	Skipped   []sched.Skip      `json:"skipped,omitzero"`
	Questions []engine.Question `json:"questions,omitzero"`
	Reason    string            `json:"paused_reason,omitzero"`
	Problems  workflow.Problems `json:"problems,omitzero"`
}

// mostShownJobs keeps a long loop from flooding the terminal.
const mostShownJobs = 200

func (r *runner) watch(record *engine.Record) {
	if r.asJSON {
		r.results.Watch(record)
	} else {
		r.results.Replies = append(r.results.Replies, record.Replies...)
	}
	for _, line := range record.Logs {
		say(r.stderr, "log: %s%s", about(record.Node), line)
	}
	r.transcript.show(r.stderr, record)
	if record.Response != nil {
		showResponse(r.stderr, record.Response)
	}
	switch {
	case record.StoodIn && record.Failure == nil && record.Job < mostShownJobs:
		say(r.stderr, "stand-in: %s%s", about(record.Node), cmp.Or(record.Outputs.Text(node.OutputTestNote), "It did not run."))
	case !r.progress || record.Node == "" || record.Job > mostShownJobs:
	case record.Job == mostShownJobs && record.Kind == engine.Finished:
		say(r.stderr, "  … further steps are not shown")
	case record.Kind == engine.Intent:
		say(r.stderr, "  … %s", record.Node)
	case record.Kind == engine.Asked && record.Question != nil && record.Question.Kind == node.Timer:
		say(r.stderr, "  … %s: until %s", record.Node, record.Question.ExpiresAt.Local().Format(time.DateTime))
	case record.Kind == engine.Spawning:
		say(r.stderr, "  … %s: %d to run", record.Node, len(record.Children.Inputs))
	case record.Kind == engine.Retrying:
		say(r.stderr, "  ↻ %s: %s Trying again in %v.", record.Node, record.Failure.Message, record.Until.Sub(record.At).Round(time.Second))
	case record.Kind == engine.Finished && record.Failure != nil:
		say(r.stderr, "  ✗ %s: %s", record.Node, record.Failure.Message)
	case record.Kind == engine.Finished && record.Usage.Calls > 0:
		say(r.stderr, "  ✓ %s (%v, %d tokens)", record.Node, record.At.Sub(record.Started).Round(time.Millisecond), record.Usage.Tokens())
	case record.Kind == engine.Finished:
		say(r.stderr, "  ✓ %s (%v)", record.Node, record.At.Sub(record.Started).Round(100*time.Microsecond))
	}
}

// refuse ends a run that never started. Without an error, the file is at fault.
func (r *runner) refuse(err error) error {
	if r.asJSON {
		refusal := &engine.Failure{Code: "invalid_workflow", Message: "The workflow is not valid."}
		if err != nil {
			refusal = &engine.Failure{Code: "invalid_input", Message: err.Error()}
		}
		if _, unusable := errors.AsType[*engine.ModelError](err); unusable {
			refusal.Code = node.CodeNoModel
		}
		err = errors.Join(err, printJSON(r.stdout, outcome{
			Status: "invalid", Outputs: &value.Object{}, Results: &value.Object{}, Error: refusal, Problems: r.problems,
		}))
	}
	return cmp.Or(err, error(exitInvalid))
}

func (r *runner) print(run *local.Run, declaredOutputs int) error {
	report := run.Report()
	o := outcome{
		Status: report.Status, Outputs: report.Outputs, Results: r.results.ByNode(), Warnings: report.AllWarnings(),
		Error: report.Failure, Skipped: report.Skips, Questions: run.Questions(), Reason: report.Reason, Usage: report.Usage,
	}
	r.explain(&o)
	var err error
	switch {
	case r.asJSON:
		o.Warnings = slices.Concat(fileWarnings(r.problems), o.Warnings)
		err = printJSON(r.stdout, o)
	case declaredOutputs == 0:
		err = r.printReplies(&o)
	case o.Status != engine.StatusCompleted:
	case declaredOutputs > 1:
		err = printJSON(r.stdout, o.Outputs)
	case o.Outputs.Len() == 1:
		err = r.printValue(o.Outputs.Values()[0])
	}
	switch {
	case err != nil || o.Status == engine.StatusCompleted:
		return err
	case o.Status == engine.StatusPaused:
		return exitWaiting
	}
	return exitFailed
}

func fileWarnings(problems workflow.Problems) []sched.Warning {
	warnings := make([]sched.Warning, len(problems))
	for i, problem := range problems {
		warnings[i].Message = problem.Message
	}
	return warnings
}

func (r *runner) printValue(v any) error {
	if text, ok := v.(string); ok {
		return printText(r.stdout, text)
	}
	return printJSON(r.stdout, v)
}

func (r *runner) printReplies(o *outcome) error {
	if len(r.results.Replies) == 0 && o.Status == engine.StatusCompleted {
		say(r.stderr, "Completed. The workflow declares no outputs; --json shows what each node gave.")
	}
	for _, reply := range r.results.Replies {
		if err := printText(r.stdout, reply); err != nil {
			return err
		}
	}
	return nil
}

// explain tells a person what went less than well.
func (r *runner) explain(o *outcome) {
	for _, skip := range o.Skipped {
		if r.progress && o.Status == engine.StatusCompleted {
			say(r.stderr, "  - %s: %s", skip.Node, skip.Message)
		}
	}
	for _, w := range o.Warnings {
		say(r.stderr, "warning: %s%s", about(w.Node), w.Message)
	}
	for _, q := range o.Questions {
		say(r.stderr, "Waiting for an answer to node %q:\n%s", q.NodeID, describe(q))
		if q.Gate != nil {
			say(r.stderr, "Approve it with --yes, or set `confirm: false` on the node.")
		} else {
			say(r.stderr, "Give it with --answer.")
		}
	}
	switch {
	case o.Status == engine.StatusCancelled && (o.Error == nil || o.Error.Code != engine.CodeExpired):
		say(r.stderr, "Cancelled.")
	case o.Error != nil:
		say(r.stderr, "error: %s%s (%s)", about(o.Error.NodeID), o.Error.Message, o.Error.Code)
	case o.Reason != "":
		say(r.stderr, "Paused: the run used up the workflow's budget (%s). Raise or remove that setting.", o.Reason)
	}
}

func about(nodeID string) string {
	if nodeID == "" {
		return ""
	}
	return "node " + value.JSON(nodeID) + ": "
}
