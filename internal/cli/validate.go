package cli

import (
	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/workflow"
)

func validateCommand(options local.Options) *cobra.Command {
	flags := catalogFlags{options: options}
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "validate FILE...",
		Short: "List every problem in workflow files",
		Args:  takes(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, paths []string) error {
			runner, err := flags.open()
			if err != nil {
				return err
			}
			var all workflow.Problems
			for _, path := range paths {
				if document.IsCases(path) { // A pattern such as *.yaml takes them in.
					say(cmd.ErrOrStderr(), "%s: left out, as test cases, which `weir test` checks", path)
					continue
				}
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
