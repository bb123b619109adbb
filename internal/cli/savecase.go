package cli

import (
	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
)

func saveCaseCommand() *cobra.Command {
	var name string
	cmd := talking(&cobra.Command{
		Use: "case ID", Short: "Write a run as a case for `weir test`",
		Example: `  weir runs case ID --name "a large order" > orders.test.yaml`,
	}, cobra.ExactArgs(1), func(r *remote, args []string) error {
		var saved v1.RunCase
		if err := r.get(pathOf("runs", args[0], "case"), queryOf("name", name), &saved); err != nil {
			return err
		}
		for _, note := range saved.Notes {
			say(r.stderr, "warning: %s", note)
		}
		return printText(r.stdout, saved.Text)
	})
	cmd.Flags().StringVar(&name, "name", "", "the case's `NAME`")
	return cmd
}
