package cli

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/value"
)

func runsCommand() *cobra.Command {
	var filter runFilter
	var limit int
	cmd := withJSON(talking(&cobra.Command{
		Use: "runs", Short: "List a server's runs, newest first",
		Example: `  weir runs --status failed --since 24h
  weir runs --label order=4711
  weir runs retry-all --workflow orders --since 2h
  weir runs rerun ID --from fetch --current --wait`,
	}, cobra.NoArgs, func(r *remote, _ []string) error {
		query, err := filter.query()
		if err != nil {
			return err
		}
		runs, err := pages[v1.RunSummary](r, "/runs", query, "before", limit)
		if err != nil {
			return err
		}
		heading, labelled := "ID\tWORKFLOW\tSTATUS\tSTARTED\tTOOK", slices.ContainsFunc(runs, func(run v1.RunSummary) bool { return run.Labels != nil })
		if labelled {
			heading += "\tLABELS"
		}
		return printList(r, runs, "There are no such runs.", heading+"\tERROR", func(run v1.RunSummary) []string {
			row := []string{run.ID, run.WorkflowID, string(run.Status), localTime(run.StartedAt), took(run.StartedAt, run.EndedAt)}
			if labelled {
				row = append(row, labelsText(run.Labels))
			}
			return append(row, messageOf(run.Error))
		})
	}))
	filter.register(cmd)
	cmd.Flags().IntVar(&limit, "limit", 50, "list at most `N`")
	withList(cmd).AddCommand(
		withJSON(talking(&cobra.Command{Use: "show ID", Short: "Show a run, with its steps and its outputs"}, cobra.ExactArgs(1), showRun)),
		jobsCommand(), startCommand(), rerunCommand(),
		saveCaseCommand(), retryAllCommand(), cancelAllCommand(),
		signalCommand("cancel", "End a run, with its questions and children"),
		signalCommand("pause", "Have a run start nothing more"),
		signalCommand("resume", "Release a run that was paused"),
	)
	return cmd
}

func earliestStart(since string) (string, error) {
	if _, err := time.Parse(time.RFC3339, since); since == "" || err == nil {
		return since, nil
	} else if ago, err := time.ParseDuration(since); err == nil {
		return time.Now().Add(-ago).Format(time.RFC3339), nil
	} else if day, err := time.ParseInLocation(time.DateOnly, since, time.Local); err == nil {
		return day.Format(time.RFC3339), nil
	}
	return "", errors.New("--since takes a duration such as 90m or 24h, a date such as 2027-01-31, or an RFC 3339 time")
}

func took(start, end time.Time) string {
	if end.IsZero() {
		return ""
	}
	return end.Sub(start).Round(time.Millisecond).String()
}

func messageOf(failure *v1.StepError) string {
	if failure == nil {
		return ""
	}
	return failure.Message + " (" + failure.Code + ")"
}

func showRun(r *remote, args []string) error {
	var run v1.Run
	if err := r.get(pathOf("runs", args[0]), nil, &run); err != nil {
		return err
	} else if r.asJSON {
		return printJSON(r.stdout, run)
	}
	field := func(name, text string) {
		if text != "" {
			say(r.stdout, "%-9s %s", name+":", text)
		}
	}
	field("Run", run.ID)
	field("Workflow", run.WorkflowID)
	field("Status", string(run.Status))
	field("Labels", labelsText(run.Labels))
	field("Started", localTime(run.StartedAt))
	field("Took", took(run.StartedAt, run.EndedAt))
	field("Error", messageOf(run.Error))
	if run.Inputs.Len() > 0 {
		field("Inputs", value.JSON(run.Inputs))
	}
	if run.Outputs.Len() > 0 {
		field("Outputs", value.JSON(run.Outputs))
	}
	for _, warning := range run.Warnings {
		field("Warning", about(warning.Node)+warning.Message)
	}
	for _, q := range run.Questions {
		field("Waiting", q.ID+" ("+string(q.Kind)+") "+q.Message)
	}
	say(r.stdout, "")
	return printList(r, run.Nodes, "No step has started.", "NODE\tSTATUS\tJOBS\tNOTE", func(n v1.NodeState) []string {
		return []string{n.NodeID, n.Status, strconv.Itoa(n.Completed + n.Failed), cmp.Or(messageOf(n.Error), n.Skipped)}
	})
}

func jobsCommand() *cobra.Command {
	var nodeID string
	var limit int
	cmd := withJSON(talking(&cobra.Command{Use: "jobs ID", Short: "List a run's jobs", Long: "--json has what each read and wrote."}, cobra.ExactArgs(1),
		func(r *remote, args []string) error {
			jobs, err := pages[v1.Job](r, pathOf("runs", args[0], "jobs"), queryOf("node", nodeID), "from", limit)
			if err != nil {
				return err
			}
			return printList(r, jobs, "There are no such jobs.", "JOB\tNODE\tSTATUS\tTOOK\tERROR", func(job v1.Job) []string {
				return []string{strconv.Itoa(job.Ordinal), job.NodeID, string(job.Status), took(job.StartedAt, job.EndedAt), messageOf(job.Error)}
			})
		}))
	cmd.Flags().StringVar(&nodeID, "node", "", "only those of the node `ID`")
	cmd.Flags().IntVar(&limit, "limit", largestPage, "list at most `N`")
	return cmd
}

func signalCommand(verb, summary string) *cobra.Command {
	var signal v1.Signal
	cmd := talking(&cobra.Command{Use: verb + " ID", Short: summary}, cobra.ExactArgs(1), func(r *remote, args []string) error {
		var run v1.RunSummary
		if err := r.call(http.MethodPost, pathOf("runs", args[0], verb), signal, &run); err != nil {
			return err
		}
		say(r.stderr, "Told the run %s to %s.", run.ID, verb)
		return nil
	})
	cmd.Flags().StringVar(&signal.Reason, "reason", "", "the `TEXT` for the audit log")
	return cmd
}
