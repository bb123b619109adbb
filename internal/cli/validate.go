package cli

import (
	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/workflow"
)

func validateCommand(options local.Options) *cobra.Command {
	flags := catalogFlags{options: options}
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "validate PATH...",
		Short: "List every problem in workflow files, or in a folder of them",
		Args:  takes(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			paths, err := flags.workflowFiles(paths)
			if err != nil {
				return err
			}
			runner, err := flags.open()
			if err != nil {
				return err
			}
			var all workflow.Problems
			for _, path := range paths {
				_, problems := load(runner, path)
				all = append(all, problems...)
				if !asJSON {
					report(cmd.OutOrStdout(), problems)
				}
				if !asJSON && !problems.HasErrors() {
					say(cmd.ErrOrStderr(), "%s: valid", path)
				}
			}
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), all)
			}
			if err == nil && all.HasErrors() {
				return exitInvalid
			}
			return err
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the problems as a JSON list")
	return cmd
}
