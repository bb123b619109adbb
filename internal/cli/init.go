package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/document"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/workflow"
)

const starter = "shipping"

// initCommand takes the folder that holds "examples".
func initCommand(templates fs.FS) *cobra.Command {
	var list bool
	var out string
	cmd := &cobra.Command{
		Use:   "init [TEMPLATE]",
		Short: "Write a workflow to start from, and its test",
		Long:  "Writes a template as TEMPLATE.yaml and its cases as TEMPLATE.test.yaml, and replaces no file. Without a name it writes one that needs no key.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			files, _ := fs.Glob(templates, "examples/*.yaml") // The pattern is valid.
			files = slices.DeleteFunc(files, document.IsCases)
			names := make([]string, len(files))
			for i, file := range files {
				names[i] = strings.TrimSuffix(path.Base(file), ".yaml")
			}
			if list {
				return listTemplates(cmd, templates, names)
			}
			name := strings.TrimSuffix(append(args, starter)[0], ".yaml")
			if !slices.Contains(names, name) {
				return fmt.Errorf("there is no template %q. %s", name, cmp.Or(suggest.Hint(name, names), "`weir init --list` names them."))
			}
			return writeTemplate(cmd, templates, name, cmp.Or(out, name+".yaml"))
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "list the templates")
	cmd.Flags().StringVar(&out, "out", "", "the `FILE` to write")
	return cmd
}

func listTemplates(cmd *cobra.Command, templates fs.FS, names []string) error {
	var lines strings.Builder
	for _, name := range names {
		text, err := fs.ReadFile(templates, "examples/"+name+".yaml")
		if err != nil {
			return err
		}
		w, err := workflow.Parse(name, text)
		if err != nil {
			return err
		}
		fmt.Fprintf(&lines, "%-20s %s\n", name, w.Description)
	}
	return printText(cmd.OutOrStdout(), lines.String())
}

func writeTemplate(cmd *cobra.Command, templates fs.FS, name, target string) error {
	source, test := "examples/"+name, strings.TrimSuffix(target, filepath.Ext(target))+".test.yaml"
	renamed := strings.NewReplacer(source+".yaml", target, source+".test.yaml", test) // Their comments say how to run them.
	switch err := copyTemplate(templates, source+".yaml", target, renamed); {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s is there already; name another file with --out", target)
	case err != nil:
		return failed(err)
	}
	say(cmd.ErrOrStderr(), "Wrote %s. Its first lines say how to try it.", target)
	switch err := copyTemplate(templates, source+".test.yaml", test, renamed); {
	case errors.Is(err, fs.ErrExist):
		say(cmd.ErrOrStderr(), "Left %s as it was.", test)
	case err != nil:
		return failed(err)
	default:
		say(cmd.ErrOrStderr(), "Wrote %s, which `weir test %s` runs.", test, test)
	}
	return nil
}

func copyTemplate(templates fs.FS, source, target string, renamed *strings.Replacer) error {
	text, err := fs.ReadFile(templates, source)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644) //nolint:gosec // It is the user's own, and holds no secret.
	if err != nil {
		return err
	}
	_, err = renamed.WriteString(file, string(text))
	return cmp.Or(err, file.Close())
}
