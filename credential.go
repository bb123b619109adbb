package weir

import "github.com/weirflow/weir/internal/clients/credential"

// Credential is how requests sign in to some hosts. A node names it, and never sees it.
type Credential struct {
	// Kind is "bearer", "basic", "header", "query", "path", "oauth2_client" (client
	// credentials) or "oauth2_code" (authorisation code).
	Kind string
	// Hosts are all that it is sent to, such as "api.example.com" or "*.example.com:8443".
	Hosts []string
	// Workflows, unless empty, are the ids of all that may use it.
	Workflows []string
	// Secret is the token, the password, the key or the client's secret.
	Secret string
	// Username is for "basic".
	Username string
	// Parameter names the header, the query's parameter, or the {placeholder} in the
	// URL's path, which is "token" by default.
	Parameter string

	// ClientID, TokenURL, AuthURL and Scopes are OAuth's.
	ClientID, TokenURL, AuthURL string
	Scopes                      []string
	// Extra is added to the token request of "oauth2_client", such as an audience.
	Extra map[string]string
	// SecretInBody sends the client's secret in the token request's form, and not by HTTP Basic.
	SecretInBody bool
	// RefreshToken connects "oauth2_code". One that replaces it is kept in memory only.
	RefreshToken string

	// Proxy and CA, which is in PEM form, apply to its requests and to those for its tokens.
	Proxy, CA string
}

func (c Config) credentials() map[string]credential.Credential {
	all := make(map[string]credential.Credential, len(c.Credentials))
	for name, given := range c.Credentials {
		all[name] = credential.Credential(given)
	}
	return all
}
