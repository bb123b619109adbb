package cli

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/clients/credential"
)

func credentialsCommand() *cobra.Command {
	cmd := withList(withJSON(talking(&cobra.Command{
		Use: "credentials", Short: "List a server's credentials, without their secrets",
		Example: `  weir credentials set github --kind bearer --host api.github.com < token.txt
  weir credentials change github --workflow triage`,
	}, cobra.NoArgs, func(r *remote, _ []string) error {
		var list v1.CredentialList
		if err := r.get("/credentials", nil, &list); err != nil {
			return err
		}
		return printList(r, list.Items, "There are no stored credentials.", "NAME\tKIND\tSTATE\tHOSTS\tWORKFLOWS\tDESCRIPTION", func(c v1.Credential) []string {
			return []string{c.Name, c.Kind, map[bool]string{true: "ready", false: "not connected"}[c.Ready], limitOf(c.Hosts), limitOf(c.Workflows), c.Description}
		})
	})))
	cmd.AddCommand(
		changeCredentialCommand(&cobra.Command{
			Use: "set NAME [SECRET]", Short: "Store a credential with its secret, keeping the settings that are not given",
			Long: "The secret is the token, the password, the key or the client's secret. Without one, it is asked for or read from standard input, which keeps it out of the shell's history.",
		}, cobra.RangeArgs(1, 2), true),
		changeCredentialCommand(&cobra.Command{Use: "change NAME", Short: "Change a credential's settings, and keep its secret"}, cobra.ExactArgs(1), false),
		talking(&cobra.Command{Use: "connect NAME", Short: "Print the address at which to connect an OAuth credential"}, cobra.ExactArgs(1), connectCredential),
		deleteCommand("credential"),
	)
	return cmd
}

// ifGiven sets a field of a change only if its flag was given.
func ifGiven[T any](cmd *cobra.Command, define func(string, T, string) *T, field **T, name, usage string) func() {
	var unset T
	given := define(name, unset, usage)
	return func() {
		if cmd.Flags().Changed(name) {
			*field = given
		}
	}
}

func changeCredentialCommand(cmd *cobra.Command, args cobra.PositionalArgs, takesSecret bool) *cobra.Command {
	var change v1.CredentialChange
	flags, workflows := cmd.Flags(), limitFlags{name: "workflow"}
	workflows.register(cmd, "let only the workflow `ID` use it; may repeat")
	readers := []func(){
		ifGiven(cmd, flags.String, &change.Kind, "kind", "the `KIND`: "+strings.Join(credential.Kinds, ", ")),
		ifGiven(cmd, flags.StringSlice, &change.Hosts, "host", "a `HOST` that it is sent to, such as *.example.com; may repeat"),
		ifGiven(cmd, flags.String, &change.Description, "description", "a `TEXT` that says what it is for"),
		ifGiven(cmd, flags.String, &change.Username, "username", "the `NAME` for the kind basic"),
		ifGiven(cmd, flags.String, &change.Parameter, "parameter", "the `NAME` of the header, the query's parameter or the path's placeholder"),
		ifGiven(cmd, flags.String, &change.ClientID, "client-id", "OAuth: the client's `ID`"),
		ifGiven(cmd, flags.String, &change.TokenURL, "token-url", "OAuth: the `URL` that gives tokens"),
		ifGiven(cmd, flags.String, &change.AuthURL, "auth-url", "OAuth: the `URL` at which a person grants access"),
		ifGiven(cmd, flags.StringSlice, &change.Scopes, "scope", "OAuth: a `SCOPE`; may repeat"),
		ifGiven(cmd, flags.StringToString, &change.Extra, "extra", "OAuth: a further parameter, as `NAME=VALUE`; may repeat"),
		ifGiven(cmd, flags.Bool, &change.SecretInBody, "secret-in-body", "OAuth: send the client's secret in the form, and not by HTTP Basic"),
		ifGiven(cmd, flags.String, &change.Proxy, "proxy", "the `URL` of a proxy for its requests"),
		ifGiven(cmd, flags.String, &change.CA, "ca", "a `FILE` of PEM certificates to trust for its requests"),
	}
	return talking(cmd, args, func(r *remote, args []string) (err error) {
		for _, read := range readers {
			read()
		}
		if change.Workflows, err = workflows.change(cmd); err != nil {
			return err
		}
		if change.CA != nil && *change.CA != "" {
			if *change.CA, err = readText(*change.CA); err != nil {
				return fmt.Errorf("--ca: %w", err)
			}
		}
		if takesSecret {
			text, err := valueOf(r.stderr, args, true)
			if change.Secret = &text; err != nil {
				return err
			}
		}
		var stored v1.Credential
		if err := r.call(http.MethodPut, pathOf("credentials", args[0]), change, &stored); err != nil {
			return err
		}
		say(r.stderr, "Stored the credential %s. Hosts: %s. Workflows: %s.", stored.Name, limitOf(stored.Hosts), limitOf(stored.Workflows))
		if !stored.Ready {
			say(r.stderr, "Connect it with: weir credentials connect %s", stored.Name)
		}
		return nil
	})
}

func connectCredential(r *remote, args []string) error {
	var consent v1.Consent
	if err := r.call(http.MethodPost, pathOf("credentials", args[0], "consent"), nil, &consent); err != nil {
		return err
	}
	say(r.stderr, "Open this within 15 minutes, in a browser that is signed in to the console:")
	_, err := fmt.Fprintln(r.stdout, printable(consent.URL))
	return err
}
