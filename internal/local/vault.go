package local

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
)

// Vault supplies secrets and vars from its maps, or else from the environment.
type Vault struct{ Secrets, Vars map[string]string }

// Secret looks in Secrets, and then at WEIR_SECRET_NAME.
func (v Vault) Secret(_ context.Context, name, _ string) (engine.Secret, error) {
	text, err := lookUp(v.Secrets, "secret", name)
	return engine.Secret{Name: name, Value: text}, err
}

// Var looks in Vars, and then at WEIR_VAR_NAME.
func (v Vault) Var(_ context.Context, name string) (string, error) {
	return lookUp(v.Vars, "var", name)
}

func lookUp(given map[string]string, kind, name string) (string, error) {
	if text, ok := given[name]; ok {
		return text, nil
	}
	prefix := "WEIR_" + strings.ToUpper(kind) + "_"
	variable := prefix + strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
	for _, spelling := range []string{prefix + name, variable} {
		if text, ok := os.LookupEnv(spelling); ok {
			return text, nil
		}
	}
	return "", &node.Error{Code: kind + "_missing", Message: fmt.Sprintf("There is no %s %q. The variable %s can supply it.", kind, name, variable)}
}
