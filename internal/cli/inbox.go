package cli

import (
	"errors"
	"net/http"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/question"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

func inboxCommand() *cobra.Command {
	var workflowID, status string
	var limit int
	cmd := withJSON(talking(&cobra.Command{
		Use: "inbox", Short: "List the questions that wait for your answer, oldest first",
		Example: `  weir inbox show ID
  weir inbox answer ID yes`,
	}, cobra.NoArgs, func(r *remote, _ []string) error {
		questions, err := pages[v1.Question](r, "/questions", queryOf("workflow", workflowID, "status", status), "after", limit)
		if err != nil {
			return err
		}
		return printList(r, questions, "There are no such questions.", "ID\tWORKFLOW\tKIND\tASKED\tEXPIRES\tQUESTION", func(q v1.Question) []string {
			return []string{q.ID, q.WorkflowID, string(q.Kind), localTime(q.CreatedAt), localTime(q.ExpiresAt), q.Message}
		})
	}))
	cmd.Flags().StringVar(&workflowID, "workflow", "", "only those of the workflow `ID`")
	cmd.Flags().StringVar(&status, "status", "pending", "those with this `STATUS`: pending, resolved, expired or cancelled")
	cmd.Flags().IntVar(&limit, "limit", 50, "list at most `N`")
	withList(cmd).AddCommand(
		withJSON(talking(&cobra.Command{Use: "show ID", Short: "Show a question, with what it offers or would approve"}, cobra.ExactArgs(1), showQuestion)),
		withJSON(talking(&cobra.Command{
			Use: "answer ID [VALUE]", Short: "Answer a question",
			Long: "The value is as for `weir run --answer`. On a terminal it may be left out, and is then asked for.",
		}, cobra.RangeArgs(1, 2), answerQuestion)),
	)
	return cmd
}

// asked gives a server's question the form of a local run's.
func asked(q v1.Question) engine.Question {
	local := engine.Question{Question: node.Question(q.Ask)}
	if q.Arguments != nil {
		local.Gate = &engine.Gate{Arguments: q.Arguments}
	}
	return local
}

func showQuestion(r *remote, args []string) error {
	var q v1.Question
	if err := r.get(pathOf("questions", args[0]), nil, &q); err != nil {
		return err
	} else if r.asJSON {
		return printJSON(r.stdout, q)
	}
	say(r.stdout, "%s\n\nAsked by the node %s of %s, in the run %s. It is %s.", describe(asked(q)), q.NodeID, q.WorkflowID, q.RunID, q.Status)
	if q.Answer != nil {
		say(r.stdout, "Answer: %s", value.JSON(q.Answer))
	}
	if q.URL != "" {
		say(r.stdout, "Link: %s", q.URL)
	}
	return nil
}

func answerQuestion(r *remote, args []string) (err error) {
	var q v1.Question
	var answer any
	switch err = r.get(pathOf("questions", args[0]), nil, &q); {
	case err != nil:
	case len(args) == 2:
		answer, err = question.FromText(node.Question(q.Ask), args[1])
	case term.IsTerminal(int(os.Stdin.Fd())):
		answer, err = newPrompt(os.Stdin, r.stderr).ask(r.ctx, asked(q))
	default:
		err = errors.New("give the answer after the id, since there is no terminal to ask at")
	}
	if err != nil {
		return err
	} else if err := r.call(http.MethodPost, pathOf("questions", q.ID, "answer"), value.ObjectOf("value", answer), &q); err != nil {
		return err
	} else if r.asJSON {
		return printJSON(r.stdout, q)
	}
	say(r.stderr, "Answered %s, for the run %s.", value.JSON(q.Answer), q.RunID)
	return nil
}
