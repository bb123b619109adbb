package engine

import (
	"context"
	"errors"

	"github.com/weirflow/weir/internal/lang/tags"
	"github.com/weirflow/weir/node"
)

// Lacking returns a function that says why a workflow's runs could not have a secret or a variable, or else gives "".
func Lacking(ctx context.Context, vault Vault, workflowID string) func(root tags.Root, name string) string {
	return func(root tags.Root, name string) string {
		var err error
		if root == tags.Secrets {
			_, err = vault.Secret(ctx, name, workflowID)
		} else {
			_, err = vault.Var(ctx, name)
		}
		if failure, ok := errors.AsType[*node.Error](err); ok && !failure.Retryable { // An outage is no fault of the workflow's.
			return failure.Message
		}
		return ""
	}
}
