package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/node"
)

// vault gives the engine what is stored, or else what the process was started with.
type vault struct {
	service *Service
	kept    perGeneration[settings]
}

type settings struct {
	secrets   map[string]*Secret
	variables map[string]string
}

func (v *vault) read(ctx context.Context) (*settings, error) {
	secrets, err := v.service.store.Secrets(ctx)
	if err != nil {
		return nil, err
	}
	variables, err := v.service.store.Documents(ctx, kindVariable)
	stored := &settings{map[string]*Secret{}, map[string]string{}}
	for _, secret := range secrets {
		stored.secrets[secret.Name] = secret
	}
	for _, variable := range variables {
		stored.variables[variable.ID] = variable.Body.Text("value")
	}
	return stored, err
}

func (v *vault) Secret(ctx context.Context, name, workflowID string) (engine.Secret, error) {
	stored, err := v.kept.get(ctx, v.service.store, v.read)
	if err != nil {
		return engine.Secret{}, v.service.unreachable("the secrets and variables", err)
	}
	secret := stored.secrets[name]
	if secret == nil {
		return v.service.config.Engine.Vault.Secret(ctx, name, workflowID)
	} else if len(secret.Workflows) > 0 && !slices.Contains(secret.Workflows, workflowID) {
		return engine.Secret{}, &node.Error{Code: "secret_not_allowed", Message: fmt.Sprintf("The workflow %q may not use the secret %q.", workflowID, name)}
	}
	text, err := v.service.store.Reveal(secret)
	if err != nil {
		return engine.Secret{}, v.service.unreachable("the secrets and variables", err)
	}
	return engine.Secret{Name: name, Value: text, Hosts: secret.Hosts}, nil
}

func (v *vault) Var(ctx context.Context, name string) (string, error) {
	stored, err := v.kept.get(ctx, v.service.store, v.read)
	if err != nil {
		return "", v.service.unreachable("the secrets and variables", err)
	} else if text, ok := stored.variables[name]; ok {
		return text, nil
	}
	return v.service.config.Engine.Vault.Var(ctx, name)
}
