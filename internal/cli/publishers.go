package cli

import (
	"net/http"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
)

func publishersCommand() *cobra.Command {
	cmd := withList(withJSON(talking(&cobra.Command{
		Use: "publishers", Short: "List the sites whose bundles a server trusts",
		Example: "  weir publishers key\n  weir publishers trust staging KEY",
	}, cobra.NoArgs, func(r *remote, _ []string) error {
		var list v1.PublisherList
		if err := r.get("/publishers", nil, &list); err != nil {
			return err
		}
		return printList(r, list.Items, "No other site is trusted.", "NAME\tCHANGED\tPUBLIC KEY", func(p v1.Publisher) []string {
			return []string{p.Name, localTime(p.ChangedAt), p.PublicKey}
		})
	})))
	cmd.AddCommand(
		talking(&cobra.Command{Use: "key", Short: "Print this site's public key, for others to trust"}, cobra.NoArgs, printPublicKey),
		talking(&cobra.Command{Use: "trust NAME KEY", Short: "Trust the bundles that a key has signed"}, cobra.ExactArgs(2), trustPublisher),
		deleteCommand("publisher"),
	)
	return cmd
}

func printPublicKey(r *remote, _ []string) error {
	var list v1.PublisherList
	err := r.get("/publishers", nil, &list)
	if err == nil {
		say(r.stdout, "%s", list.OwnKey)
	}
	return err
}

func trustPublisher(r *remote, args []string) error {
	var publisher v1.Publisher
	err := r.call(http.MethodPut, pathOf("publishers", args[0]), v1.PublisherChange{PublicKey: args[1]}, &publisher)
	if err == nil {
		say(r.stderr, "The bundles of %s are trusted.", publisher.Name)
	}
	return err
}
