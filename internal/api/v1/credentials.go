package v1

import (
	"context"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/service"
)

// Credential is how requests sign in to some hosts. No route gives its secret, its username or its tokens.
type Credential struct {
	Name         string            `json:"name"`
	Kind         string            `json:"kind" enum:"bearer,basic,header,query,path,oauth2_client,oauth2_code"`
	Description  string            `json:"description"`
	Hosts        []string          `json:"hosts" doc:"All that it may be sent to."`
	Workflows    []string          `json:"workflows" doc:"The ids of those that may use it. Empty for all."`
	Parameter    string            `json:"parameter"`
	ClientID     string            `json:"client_id"`
	TokenURL     string            `json:"token_url"`
	AuthURL      string            `json:"auth_url"`
	Scopes       []string          `json:"scopes"`
	Extra        map[string]string `json:"extra"`
	SecretInBody bool              `json:"secret_in_body"`
	Proxy        string            `json:"proxy" doc:"Without its username and password."`
	CA           string            `json:"ca_certificate"`
	Ready        bool              `json:"ready" doc:"False while a person has yet to connect it."`
	Problem      string            `json:"problem" doc:"Why its provider has ended the connection, if it has."`
	ChangedAt    time.Time         `json:"changed_at"`
}

// CredentialList is by name.
type CredentialList struct {
	Items       []Credential `json:"items"`
	RedirectURL string       `json:"redirect_url" doc:"The one to register with an OAuth provider."`
}

// CredentialChange leaves alone what is absent. A new kind starts with no secret.
type CredentialChange struct {
	Kind         *string            `json:"kind,omitzero" nullable:"false" enum:"bearer,basic,header,query,path,oauth2_client,oauth2_code" doc:"A new credential needs it."`
	Description  *string            `json:"description,omitzero" nullable:"false" maxLength:"2000"`
	Hosts        *[]string          `json:"hosts,omitzero" maxItems:"1000" doc:"At least one, such as api.example.com, *.example.com or localhost:8080."`
	Workflows    *[]string          `json:"workflows,omitzero" maxItems:"1000" doc:"An empty list lifts the limit."`
	Secret       *string            `json:"secret,omitzero" nullable:"false" doc:"The token, the password, the key or the client's secret."`
	Username     *string            `json:"username,omitzero" nullable:"false" maxLength:"2000" doc:"For basic."`
	Parameter    *string            `json:"parameter,omitzero" nullable:"false" maxLength:"200" doc:"The name of the header, of the query's parameter, or of the placeholder in the path."`
	ClientID     *string            `json:"client_id,omitzero" nullable:"false" maxLength:"2000"`
	TokenURL     *string            `json:"token_url,omitzero" nullable:"false" maxLength:"2000"`
	AuthURL      *string            `json:"auth_url,omitzero" nullable:"false" maxLength:"2000"`
	Scopes       *[]string          `json:"scopes,omitzero" maxItems:"200"`
	Extra        *map[string]string `json:"extra,omitzero" doc:"Parameters for the token request of oauth2_client, or for the authorisation URL of oauth2_code. They are not secret."`
	SecretInBody *bool              `json:"secret_in_body,omitzero" nullable:"false" doc:"Send the client's secret in the token request's form, and not by HTTP Basic."`
	RefreshToken *string            `json:"refresh_token,omitzero" nullable:"false" maxLength:"65536" doc:"Connects oauth2_code with a grant that you already have."`
	Proxy        *string            `json:"proxy,omitzero" nullable:"false" maxLength:"2000"`
	CA           *string            `json:"ca_certificate,omitzero" nullable:"false" maxLength:"65536" doc:"In PEM form."`
}

// Consent is an attempt to connect a credential.
type Consent struct {
	URL string `json:"url" doc:"The provider's page, for a person to open within 15 minutes."`
}

// ConsentAnswer is what the provider has put in the redirect URL's query.
type ConsentAnswer struct {
	State string `json:"state" maxLength:"200"`
	Code  string `json:"code" minLength:"1"`
}

func credentialOf(c service.Credential) Credential {
	return Credential{
		c.Name, c.Kind, c.Description, c.Hosts, c.Workflows, c.Parameter, c.ClientID, c.TokenURL, c.AuthURL, c.Scopes, c.Extra,
		c.SecretInBody, c.Proxy, c.CA, c.Ready, c.Problem, c.ChangedAt.Time(),
	}
}

func (d *doors) credentials() {
	add(d, door{route: "GET /credentials", id: "listCredentials", summary: "List credentials, without their secrets", need: service.Need{service.AdministerSecrets, service.EditWorkflows}},
		func(ctx context.Context, _ *nothing) (*CredentialList, error) {
			credentials, err := d.Credentials(ctx)
			return &CredentialList{api.Project(credentials, credentialOf), d.RedirectURL()}, err
		})
	add(d, door{route: "PUT /credentials/{name}", id: "setCredential", summary: "Create or change a credential", need: administerSecrets},
		func(ctx context.Context, in *struct {
			ByName
			Body CredentialChange
		},
		) (Credential, error) {
			credential, err := d.SetCredential(ctx, in.Name, service.CredentialChange(in.Body))
			return credentialOf(credential), err
		})
	addWhole(d, door{route: "DELETE /credentials/{name}", id: "deleteCredential", summary: "Delete a credential", need: administerSecrets},
		func(ctx context.Context, in *ByName) (*nothing, error) { return nil, d.DeleteCredential(ctx, in.Name) })
	add(d, door{route: "POST /credentials/{name}/consent", id: "beginConsent", summary: "Begin to connect an OAuth credential", need: administerSecrets},
		func(ctx context.Context, in *ByName) (Consent, error) {
			address, err := d.BeginConsent(ctx, in.Name)
			return Consent{address}, err
		})
	add(d, door{route: "POST /consents", id: "finishConsent", summary: "Finish connecting an OAuth credential", need: administerSecrets},
		func(ctx context.Context, in *struct{ Body ConsentAnswer }) (Credential, error) {
			credential, err := d.FinishConsent(ctx, in.Body.State, in.Body.Code)
			return credentialOf(credential), err
		})
}
