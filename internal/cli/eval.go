package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/lang"
	"github.com/weirflow/weir/value"
)

func evalCommand() *cobra.Command {
	var engine, context string
	var raw bool
	engines := strings.Join(lang.Engines(), ", ")
	cmd := &cobra.Command{
		Use:     "eval --engine ENGINE [--context JSON] -- EXPRESSION",
		Short:   "Try an expression, and print its result as JSON",
		Example: `  weir eval --engine twig --context '{"name": "Ada"}' -- 'Hello {{ name }}'`,
		Args:    takes(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if !slices.Contains(lang.Engines(), engine) {
				return errors.New("--engine must be one of " + engines)
			}
			var data any = &value.Object{}
			if cmd.Flags().Changed("context") {
				if data, err = jsonFlag("--context", context); err != nil {
					return err
				}
			}
			result, err := lang.Evaluate(cmd.Context(), engine, args[0], data, lang.Options{Now: time.Now, Raw: raw})
			if _, isSyntax := errors.AsType[*lang.SyntaxError](err); isSyntax {
				return fmt.Errorf("the expression is not valid: %w", err)
			} else if err != nil {
				return failed(err)
			}
			return printText(cmd.OutOrStdout(), value.JSON(result))
		},
	}
	cmd.Flags().StringVar(&engine, "engine", "", "the language: "+engines)
	cmd.Flags().StringVar(&context, "context", "", "the data, as `JSON` or @FILE")
	cmd.Flags().BoolVar(&raw, "raw", false, "do not escape HTML in a template")
	return cmd
}
