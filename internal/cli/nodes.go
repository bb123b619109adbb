package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/suggest"
	"github.com/weirflow/weir/value"
)

func nodesCommand(options local.Options) *cobra.Command {
	flags := catalogFlags{options: options}
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "nodes [TYPE]",
		Short: "List the node types, or show one's ports and settings",
		Args:  takes(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			runner, err := flags.open()
			if err != nil {
				return err
			}
			types := runner.Catalog.Offered()
			if len(args) == 1 {
				t := runner.Catalog.Type(args[0])
				if t == nil || t.Processor == nil {
					return fmt.Errorf("there is no node type %q. %s", args[0],
						cmp.Or(suggest.Hint(args[0], runner.Catalog.IDs()), "`weir nodes` lists them."))
				}
				types = []*catalog.Type{t}
			}
			if asJSON {
				entries := make([]any, len(types))
				for i, t := range types {
					entries[i] = runner.Catalog.Entry(t)
				}
				return printJSON(cmd.OutOrStdout(), entries)
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			if len(args) == 1 {
				showType(table, types[0])
			} else {
				listTypes(table, types)
			}
			return table.Flush()
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON list of catalogue entries")
	return cmd
}

func listTypes(w io.Writer, types []*catalog.Type) {
	for i, t := range types {
		if i == 0 || t.Category != types[i-1].Category {
			say(w, "%s", t.Category)
		}
		say(w, "  %s\t%s", t.ID, t.Stored.Text("description"))
	}
}

func showType(w io.Writer, t *catalog.Type) {
	say(w, "%s: %s\n%s", t.ID, t.Label, t.Stored.Text("description"))
	if t.Governance.Asks {
		say(w, "It asks for confirmation before it runs.")
	}
	say(w, "\nSettings")
	for _, p := range t.Parameters {
		if p.Configurable {
			showField(w, p.Name, p.Schema, p.Notes()...)
		}
	}
	for name, schema := range t.ReservedSettings().All() {
		if schema := schema.(*value.Object); schema.Text("x-group") == "execution" {
			showField(w, name, schema)
		}
	}
	showPorts(w, "Inputs", t.Inputs)
	showPorts(w, "Outputs", t.Outputs)
}

func showPorts(w io.Writer, heading string, ports catalog.Ports) {
	say(w, "\n%s", heading)
	for _, port := range ports {
		if port.Exposed {
			showField(w, port.Name, port.Schema)
		} else {
			showField(w, port.Name, port.Schema, "Hidden until used.")
		}
	}
}

func showField(w io.Writer, name string, schema *value.Object, notes ...string) {
	kind := cmp.Or(schema.Text("x-data-type"), schema.Text("type"), "any")
	say(w, "  %s\t%s\t%s", name, kind, strings.Join(append([]string{schema.Text("description")}, notes...), " "))
}
