package engine

import (
	"context"
	"errors"

	"github.com/weirflow/weir/internal/graph"
	"github.com/weirflow/weir/node"
)

// Lacking returns a function that says why a workflow's runs could not have a secret, a variable or a credential, or else gives "".
func (e *Engine) Lacking(ctx context.Context, workflowID string) func(kind, name string) string {
	return func(kind, name string) string {
		var err error
		switch kind {
		case graph.NeedSecret:
			_, err = e.Vault.Secret(ctx, name, workflowID)
		case graph.NeedVariable:
			_, err = e.Vault.Var(ctx, name)
		case graph.NeedCredential:
			err = e.Credentials.Usable(ctx, name, workflowID)
		}
		if failure, ok := errors.AsType[*node.Error](err); ok && !failure.Retryable { // An outage is no fault of the workflow's.
			return failure.Message
		}
		return ""
	}
}
