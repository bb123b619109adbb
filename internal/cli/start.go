package cli

import (
	"cmp"
	"net/http"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/manifest"
	"github.com/weirflow/weir/internal/graph/plan"
	"github.com/weirflow/weir/value"
	"github.com/weirflow/weir/workflow"
)

const waitHelp = "wait until the run ends or has to wait, and print its outputs"

func startCommand() *cobra.Command {
	var flags launchFlags
	cmd := &cobra.Command{Use: "start WORKFLOW", Short: "Start a run of a published workflow, and print its id"}
	flags.register(cmd)
	wait := cmd.Flags().Bool("wait", false, waitHelp)
	pairs := cmd.Flags().StringArray("label", nil, "give the run a label to find it by, as `NAME=VALUE`")
	return withJSON(talking(cmd, cobra.ExactArgs(1), func(r *remote, args []string) error {
		labels, err := labelsOf(*pairs)
		if err != nil {
			return err
		}
		var declared *value.Object
		if len(flags.input) > 0 { // --inputs has its own types, and so needs no permission to read the workflow.
			if declared, err = r.declaredInputs(args[0]); err != nil {
				return err
			}
		}
		l, err := flags.launch(cmd, func(name string) string { return plan.SchemaKind(declared.Object(name)) }, r.upload)
		if err != nil {
			return err
		}
		return r.launch(pathOf("workflows", args[0], "runs"), v1.Launch{Inputs: l.Inputs, Message: l.Message, Event: l.Event, Trigger: l.Trigger, Labels: labels, Wait: *wait}, *wait)
	}))
}

// declaredInputs returns the schema of each input of what is published, by name.
func (r *remote) declaredInputs(id string) (*value.Object, error) {
	var file v1.File
	if err := r.get(pathOf("workflows", id, "export"), queryOf("format", string(workflow.FlowDrop)), &file); err != nil {
		return nil, err
	}
	w, err := workflow.Parse(file.Name, []byte(file.Text))
	if err != nil {
		return nil, failed(err)
	}
	return manifest.Stored(w).Inputs.Object("properties"), nil
}

func rerunCommand() *cobra.Command {
	var rerun v1.Rerun
	var current bool
	cmd := withJSON(talking(&cobra.Command{Use: "rerun ID", Short: "Run again with the same inputs, and print the new id"}, cobra.ExactArgs(1),
		func(r *remote, args []string) error {
			if current {
				rerun.Version = "current"
			}
			return r.launch(pathOf("runs", args[0], "rerun"), rerun, rerun.Wait)
		}))
	cmd.Flags().StringVar(&rerun.Node, "from", "", "start at `NODE`, and reuse the outputs before it")
	cmd.Flags().BoolVar(&current, "current", false, "use the version that is published now")
	cmd.Flags().BoolVar(&rerun.Wait, "wait", false, waitHelp)
	return cmd
}

func (r *remote) launch(path string, request any, waited bool) (err error) {
	var outcome v1.Outcome
	switch err = r.call(http.MethodPost, path, request, &outcome); {
	case err != nil:
		return err
	case r.asJSON:
		err = printJSON(r.stdout, outcome)
	case !waited:
		err = printText(r.stdout, outcome.ID)
	case outcome.Status == engine.StatusCompleted:
		err = printJSON(r.stdout, cmp.Or(outcome.Outputs, &value.Object{}))
	}
	if err != nil || !waited {
		return err
	}
	say(r.stderr, "Run %s: %s", outcome.ID, outcome.Status)
	if outcome.Error != nil {
		say(r.stderr, "error: %s%s", about(outcome.Error.NodeID), messageOf(outcome.Error))
	}
	if !outcome.Status.Final() {
		return exitWaiting
	} else if outcome.Status != engine.StatusCompleted {
		return exitFailed
	}
	return nil
}
