package v1

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

// Secret is a stored secret. No route gives its value.
type Secret struct {
	Name        string    `json:"name"`
	Description string    `json:"description"`
	Workflows   []string  `json:"workflows" doc:"The ids of those that may use it. Empty for all."`
	Hosts       []string  `json:"hosts" doc:"Where it may be sent. Empty for anywhere."`
	ChangedAt   time.Time `json:"changed_at"`
}

// SecretList is by name.
type SecretList struct {
	Items []Secret `json:"items"`
}

// SecretChange leaves alone what is absent, so a new value keeps the old one's limits.
type SecretChange struct {
	Value       *string   `json:"value,omitzero" nullable:"false" doc:"At least 4 characters. A new secret needs it."`
	Description *string   `json:"description,omitzero" nullable:"false" maxLength:"2000"`
	Workflows   *[]string `json:"workflows,omitzero" maxItems:"1000" doc:"An empty list lifts the limit."`
	Hosts       *[]string `json:"hosts,omitzero" maxItems:"1000" doc:"Such as api.example.com, *.example.com or localhost:8080. An empty list lifts the limit."`
}

// Variable is a setting that is not secret.
type Variable struct {
	Name      string    `json:"name"`
	Value     string    `json:"value"`
	ChangedAt time.Time `json:"changed_at"`
}

// VariableList is by name.
type VariableList struct {
	Items []Variable `json:"items"`
}

// VariableChange is a variable's new value.
type VariableChange struct {
	Value string `json:"value"`
}

// ByName is the input of an operation on a secret or a variable.
type ByName struct {
	Name string `path:"name"`
}

func secretOf(s *service.Secret) Secret {
	return Secret{s.Name, s.Description, s.Workflows, s.Hosts, s.ChangedAt.Time()}
}

func variableOf(v service.Variable) Variable { return Variable{v.Name, v.Value, v.ChangedAt.Time()} }

var administerSecrets = service.Need{service.AdministerSecrets}

func (d *doors) secrets() {
	add(d, door{route: "GET /secrets", id: "listSecrets", summary: "List secrets, without their values", need: service.Need{service.AdministerSecrets, service.EditWorkflows}},
		func(ctx context.Context, _ *nothing) (*SecretList, error) {
			secrets, err := d.Secrets(ctx)
			return &SecretList{api.Project(secrets, secretOf)}, err
		})
	add(d, door{route: "PUT /secrets/{name}", id: "setSecret", summary: "Create a secret, or change its value or its limits", need: administerSecrets},
		func(ctx context.Context, in *struct {
			ByName
			Body SecretChange
		},
		) (*Secret, error) {
			secret, err := d.SetSecret(ctx, in.Name, service.SecretChange(in.Body))
			if err != nil {
				return nil, err
			}
			return new(secretOf(secret)), nil
		})
	addWhole(d, door{route: "DELETE /secrets/{name}", id: "deleteSecret", summary: "Delete a secret", need: administerSecrets},
		func(ctx context.Context, in *ByName) (*nothing, error) { return nil, d.DeleteSecret(ctx, in.Name) })
}

func (d *doors) variables() {
	add(d, door{route: "GET /variables", id: "listVariables", summary: "List variables", need: service.Need{service.AdministerSecrets, service.ViewWorkflows}},
		func(ctx context.Context, _ *nothing) (*VariableList, error) {
			variables, err := d.Variables(ctx)
			return &VariableList{api.Project(variables, variableOf)}, err
		})
	add(d, door{route: "PUT /variables/{name}", id: "setVariable", summary: "Create or replace a variable", need: administerSecrets},
		func(ctx context.Context, in *struct {
			ByName
			Body VariableChange
		},
		) (Variable, error) {
			variable, err := d.SetVariable(ctx, in.Name, in.Body.Value)
			return variableOf(variable), err
		})
	addWhole(d, door{route: "DELETE /variables/{name}", id: "deleteVariable", summary: "Delete a variable", need: administerSecrets},
		func(ctx context.Context, in *ByName) (*nothing, error) { return nil, d.DeleteVariable(ctx, in.Name) })
}
