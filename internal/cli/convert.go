package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/workflow"
)

func convertCommand(options local.Options) *cobra.Command {
	flags := catalogFlags{options: options}
	var to string
	cmd := &cobra.Command{
		Use:   "convert FILE --to short|flowdrop|drupal|mermaid",
		Short: "Write a workflow in another format, to standard output",
		Args:  takes(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := formatOf(to)
			if err != nil {
				return err
			}
			runner, err := flags.open()
			if err != nil {
				return err
			}
			w, problems := readWorkflow(args[0])
			if report(cmd.ErrOrStderr(), problems); problems.HasErrors() {
				return exitInvalid
			}
			converted, err := runner.Convert(w, format)
			if err != nil {
				return err
			}
			return printText(cmd.OutOrStdout(), string(converted))
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&to, "to", "", "the `FORMAT` to write")
	return cmd
}

func formatOf(to string) (workflow.Format, error) {
	if !slices.Contains([]workflow.Format{workflow.Short, workflow.FlowDrop, workflow.Drupal, workflow.Mermaid}, workflow.Format(to)) {
		return "", errors.New("--to must be short, flowdrop, drupal or mermaid")
	}
	return workflow.Format(to), nil
}
