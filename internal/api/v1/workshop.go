package v1

import (
	"context"
	"net/http"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/clients/workshop"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/node"
)

// RepositorySettings say where a repository is.
type RepositorySettings struct {
	Source string `json:"source" maxLength:"2000" doc:"An absolute path on the workers, or an address such as https://HOST/PATH or git@HOST:PATH."`
	Secret string `json:"secret,omitzero" doc:"The name of the secret that has a token for HTTP, or USER:PASSWORD."`
	Author string `json:"author,omitzero" doc:"Who its commits are by: NAME <ADDRESS>."`
}

// Repository is one that runs may work on.
type Repository struct {
	Name      string              `json:"name"`
	Settings  *RepositorySettings `json:"settings,omitzero" doc:"Only for a caller who may change them."`
	ChangedAt time.Time           `json:"changed_at"`
}

// RepositoryList is by name.
type RepositoryList struct {
	Items          []Repository `json:"items"`
	AllowsCommands bool         `json:"allows_commands" doc:"Whether the server was started with --allow-commands."`
}

// CodingAgentSettings say how to start a program that speaks the Agent Client Protocol.
type CodingAgentSettings struct {
	Command string            `json:"command" doc:"A name on the PATH, or an absolute path."`
	Args    []string          `json:"args,omitzero"`
	Env     map[string]string `json:"env,omitzero" doc:"They are stored as they are given, so name a secret for a key: ${{ secrets.NAME }}."`
}

// CodingAgent is one that runs may start.
type CodingAgent struct {
	Name      string               `json:"name"`
	Settings  *CodingAgentSettings `json:"settings,omitzero" doc:"Only for a caller who may change them."`
	ChangedAt time.Time            `json:"changed_at"`
}

// CodingAgentList is by name.
type CodingAgentList struct {
	Items []CodingAgent `json:"items"`
}

// ByRegisteredName is the input of an operation on a repository or a coding agent.
type ByRegisteredName struct {
	Name string `path:"name"`
}

func repositoryOf(r service.Registered[workshop.Repository]) Repository {
	return Repository{r.Name, (*RepositorySettings)(r.Settings), r.ChangedAt.Time()}
}

func codingAgentOf(r service.Registered[workshop.Agent]) CodingAgent {
	return CodingAgent{r.Name, (*CodingAgentSettings)(r.Settings), r.ChangedAt.Time()}
}

func (d *doors) workshop() {
	change, view := service.Need{service.AdministerWorkshop}, service.Need{service.AdministerWorkshop, node.RunCommands}
	add(d, door{route: "GET /repositories", id: "listRepositories", summary: "List the repositories that runs may work on", need: view},
		func(ctx context.Context, _ *nothing) (RepositoryList, error) {
			list, err := service.Repositories.List(ctx, d.Service)
			return RepositoryList{api.Project(list, repositoryOf), d.AllowsCommands()}, err
		})
	add(d, door{route: "PUT /repositories/{name}", id: "putRepository", summary: "Register a repository", need: change},
		func(ctx context.Context, in *struct {
			ByRegisteredName
			Body RepositorySettings
		},
		) (Repository, error) {
			registered, err := service.Repositories.Put(ctx, d.Service, in.Name, workshop.Repository(in.Body))
			return repositoryOf(registered), err
		})
	addWhole(d, door{route: "DELETE /repositories/{name}", id: "deleteRepository", summary: "Remove a repository's registration", need: change, status: http.StatusNoContent},
		func(ctx context.Context, in *ByRegisteredName) (*nothing, error) {
			return nil, service.Repositories.Delete(ctx, d.Service, in.Name)
		})
	add(d, door{route: "GET /coding-agents", id: "listCodingAgents", summary: "List the coding agents that runs may start", need: view},
		func(ctx context.Context, _ *nothing) (CodingAgentList, error) {
			list, err := service.CodingAgents.List(ctx, d.Service)
			return CodingAgentList{api.Project(list, codingAgentOf)}, err
		})
	add(d, door{route: "PUT /coding-agents/{name}", id: "putCodingAgent", summary: "Register a coding agent", need: change},
		func(ctx context.Context, in *struct {
			ByRegisteredName
			Body CodingAgentSettings
		},
		) (CodingAgent, error) {
			registered, err := service.CodingAgents.Put(ctx, d.Service, in.Name, workshop.Agent(in.Body))
			return codingAgentOf(registered), err
		})
	addWhole(d, door{route: "DELETE /coding-agents/{name}", id: "deleteCodingAgent", summary: "Remove a coding agent's registration", need: change, status: http.StatusNoContent},
		func(ctx context.Context, in *ByRegisteredName) (*nothing, error) {
			return nil, service.CodingAgents.Delete(ctx, d.Service, in.Name)
		})
}
