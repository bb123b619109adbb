package cli

import (
	"net/http"

	"github.com/spf13/cobra"

	v1 "github.com/weirflow/weir/internal/api/v1"
)

func varsCommand() *cobra.Command {
	cmd := withList(withJSON(talking(&cobra.Command{
		Use: "vars", Aliases: []string{"variables"}, Short: "List a server's variables, the settings that are not secret",
		Example: "  weir vars set SHOP_URL https://api.shop.example",
	}, cobra.NoArgs, func(r *remote, _ []string) error {
		var list v1.VariableList
		if err := r.get("/variables", nil, &list); err != nil {
			return err
		}
		return printList(r, list.Items, "There are no stored variables.", "NAME\tCHANGED\tVALUE", func(v v1.Variable) []string {
			return []string{v.Name, localTime(v.ChangedAt), v.Value}
		})
	})))
	cmd.AddCommand(
		talking(&cobra.Command{Use: "set NAME [VALUE]", Short: "Store a variable", Long: "Without a value, it is read from standard input."}, cobra.RangeArgs(1, 2), setVariable),
		deleteCommand("variable"),
	)
	return cmd
}

func setVariable(r *remote, args []string) error {
	text, err := valueOf(r.stderr, args, false)
	if err != nil {
		return err
	}
	var variable v1.Variable
	if err := r.call(http.MethodPut, pathOf("variables", args[0]), v1.VariableChange{Value: text}, &variable); err != nil {
		return err
	}
	say(r.stderr, "Stored the variable %s.", variable.Name)
	return nil
}
