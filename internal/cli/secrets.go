package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
)

func secretsCommand() *cobra.Command {
	cmd := withList(withJSON(talking(&cobra.Command{
		Use: "secrets", Short: "List a server's secrets, without their values",
		Example: `  weir secrets set SHOP_TOKEN --host api.shop.example < token.txt
  weir secrets limit SHOP_TOKEN --workflow orders,refunds`,
	}, cobra.NoArgs, func(r *remote, _ []string) error {
		var list v1.SecretList
		if err := r.get("/secrets", nil, &list); err != nil {
			return err
		}
		return printList(r, list.Items, "There are no stored secrets.", "NAME\tWORKFLOWS\tHOSTS\tCHANGED\tDESCRIPTION", func(s v1.Secret) []string {
			return []string{s.Name, limitOf(s.Workflows), limitOf(s.Hosts), localTime(s.ChangedAt), s.Description}
		})
	})))
	cmd.AddCommand(
		changeSecretCommand(&cobra.Command{
			Use: "set NAME [VALUE]", Short: "Store a secret, keeping any limits that it has",
			Long: "Without a value, it is asked for or read from standard input, which keeps it out of the shell's history.",
		}, cobra.RangeArgs(1, 2), true),
		changeSecretCommand(&cobra.Command{Use: "limit NAME", Short: "Change where a secret may be used, and keep its value"}, cobra.ExactArgs(1), false),
		deleteCommand("secret"),
	)
	return cmd
}

func limitOf(names []string) string { return cmp.Or(strings.Join(names, ","), "any") }

// limitFlags are --NAME, which replaces a limit, and --any-NAME, which lifts it.
type limitFlags struct {
	name   string
	names  []string
	lifted bool
}

func (f *limitFlags) register(cmd *cobra.Command, usage string) {
	cmd.Flags().StringSliceVar(&f.names, f.name, nil, usage)
	cmd.Flags().BoolVar(&f.lifted, "any-"+f.name, false, "lift the limit that --"+f.name+" sets")
	cmd.MarkFlagsMutuallyExclusive(f.name, "any-"+f.name)
}

// change refuses an empty flag, since an unset variable in a script must not lift a limit.
func (f *limitFlags) change(cmd *cobra.Command) (*[]string, error) {
	switch given := cmd.Flags().Changed(f.name); {
	case given && len(f.names) == 0:
		return nil, fmt.Errorf("--%s is empty; --any-%[1]s lifts the limit", f.name)
	case given || f.lifted:
		return &f.names, nil
	}
	return nil, nil
}

func changeSecretCommand(cmd *cobra.Command, args cobra.PositionalArgs, takesValue bool) *cobra.Command {
	workflows, hosts := limitFlags{name: "workflow"}, limitFlags{name: "host"}
	workflows.register(cmd, "let only the workflow `ID` use it; may repeat")
	hosts.register(cmd, "let it be sent only to `HOST`, such as *.example.com; may repeat")
	description := cmd.Flags().String("description", "", "a `TEXT` that says what it is for")
	return talking(cmd, args, func(r *remote, args []string) (err error) {
		var change v1.SecretChange
		if cmd.Flags().Changed("description") {
			change.Description = description
		}
		if change.Workflows, err = workflows.change(cmd); err != nil {
			return err
		} else if change.Hosts, err = hosts.change(cmd); err != nil {
			return err
		} else if takesValue {
			text, err := valueOf(r.stderr, args, true)
			if change.Value = &text; err != nil {
				return err
			}
		} else if change == (v1.SecretChange{}) {
			return errors.New("give --workflow, --host, --any-workflow or --any-host")
		}
		var secret v1.Secret
		if err := r.call(http.MethodPut, pathOf("secrets", args[0]), change, &secret); err != nil {
			return err
		}
		say(r.stderr, "Stored the secret %s. Workflows: %s. Hosts: %s.", secret.Name, limitOf(secret.Workflows), limitOf(secret.Hosts))
		return nil
	})
}

func deleteCommand(kind string) *cobra.Command {
	return talking(&cobra.Command{Use: "delete NAME", Short: "Delete a " + kind}, cobra.ExactArgs(1), func(r *remote, args []string) error {
		if err := r.call(http.MethodDelete, pathOf(kind+"s", args[0]), nil, nil); err != nil {
			return err
		}
		say(r.stderr, "Deleted the %s %s.", kind, args[0])
		return nil
	})
}
