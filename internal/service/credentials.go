package service

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/clients/credential"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/value"
)

// Credential is a stored one, with its secrets taken out.
type Credential struct {
	credential.Credential
	Name, Description string
	// Ready is false until a person has connected it. Problem says why its provider has ended that.
	Ready     bool
	Problem   string
	ChangedAt store.Time
}

// CredentialChange leaves alone what is nil.
type CredentialChange struct {
	Kind, Description           *string
	Hosts, Workflows            *[]string
	Secret, Username, Parameter *string
	ClientID, TokenURL, AuthURL *string
	Scopes                      *[]string
	Extra                       *map[string]string
	SecretInBody                *bool
	RefreshToken, Proxy, CA     *string
}

func withoutSecrets(stored *store.OutboundCredential) Credential {
	c := Credential{stored.Credential, stored.Name, stored.Description, stored.Ready(stored.Grant.Token), stored.Grant.Token.Problem, stored.ChangedAt}
	c.Secret, c.Username = "", "" // Some services take their key as the username.
	if proxy, err := url.Parse(c.Proxy); err == nil {
		proxy.User = nil
		c.Proxy = proxy.String()
	}
	return c
}

func noCredential(err error, name string) error {
	return instead(err, store.ErrNotFound, Refuse(NotFound, "CREDENTIAL_NOT_FOUND", "There is no credential %q.", name))
}

// Credentials lists them by name. Editors see them too, so as to use them.
func (s *Service) Credentials(ctx context.Context) ([]Credential, error) {
	if _, err := Allow(ctx, AdministerSecrets, EditWorkflows); err != nil {
		return nil, err
	}
	stored, err := s.store.OutboundCredentials(ctx)
	list := make([]Credential, len(stored))
	for i, c := range stored {
		list[i] = withoutSecrets(c)
	}
	return list, err
}

// SetCredential adds or changes one. Nothing gives its secrets back.
func (s *Service) SetCredential(ctx context.Context, name string, change CredentialChange) (result Credential, err error) {
	if _, err := Allow(ctx, AdministerSecrets); err != nil {
		return result, err
	} else if err := checkSetting(name, change.Secret); err != nil {
		return result, err
	}
	detail := value.ObjectOf("new_secret", change.Secret != nil)
	err = s.audited(ctx, "credential.set", name, detail, func(tx *store.Tx) error {
		c, err := tx.LockOutboundCredential(name)
		if errors.Is(err, store.ErrNotFound) {
			c = &store.OutboundCredential{Name: name}
		} else if err != nil {
			return err
		}
		if err := change.applyTo(c); err != nil {
			return Refuse(Invalid, "INVALID_CREDENTIAL", "The credential cannot be stored: %v.", err)
		}
		detail.Set("kind", c.Kind)
		detail.Set("hosts", listOf(c.Hosts))
		detail.Set("workflows", listOf(c.Workflows))
		result = withoutSecrets(c)
		return tx.PutOutboundCredential(c)
	})
	return result, err
}

func assign[T any](target, given *T) {
	if given != nil {
		*target = *given
	}
}

func (change CredentialChange) applyTo(c *store.OutboundCredential) error {
	before := c.Credential
	if change.Kind != nil && *change.Kind != c.Kind { // A secret of one kind must not be sent as another.
		c.Credential = credential.Credential{Kind: *change.Kind, Hosts: c.Hosts, Workflows: c.Workflows, Proxy: c.Proxy, CA: c.CA}
	}
	for target, given := range map[*string]*string{
		&c.Parameter: change.Parameter, &c.ClientID: change.ClientID, &c.TokenURL: change.TokenURL, &c.AuthURL: change.AuthURL,
		&c.RefreshToken: change.RefreshToken, &c.Proxy: change.Proxy, &c.CA: change.CA,
	} {
		if given != nil {
			*target = strings.TrimSpace(*given)
		}
	}
	for target, given := range map[*[]string]*[]string{&c.Hosts: change.Hosts, &c.Workflows: change.Workflows, &c.Scopes: change.Scopes} {
		if given != nil {
			*target = trimmed(*given)
		}
	}
	assign(&c.Description, change.Description)
	assign(&c.Secret, change.Secret)
	assign(&c.Username, change.Username)
	assign(&c.Extra, change.Extra)
	assign(&c.SecretInBody, change.SecretInBody)
	if c.Kind == credential.AuthorizationCode && c.AuthURL == "" {
		return errors.New("it needs an authorisation URL")
	} else if c.Kind != credential.AuthorizationCode && c.RefreshToken != "" {
		return errors.New("only the kind " + credential.AuthorizationCode + " takes a refresh token")
	} else if err := c.Check(); err != nil {
		return err
	}
	if c.RefreshToken != "" || !sameGrant(&before, &c.Credential) {
		c.Grant = store.OAuthGrant{Token: credential.Token{Refresh: c.RefreshToken}}
	}
	c.RefreshToken, c.ChangedAt = "", store.Now()
	return nil
}

// sameGrant reports whether a token that was granted to one stands for the other.
func sameGrant(a, b *credential.Credential) bool {
	return a.Kind == b.Kind && a.ClientID == b.ClientID && a.TokenURL == b.TokenURL && slices.Equal(a.Scopes, b.Scopes) &&
		(a.Kind == credential.AuthorizationCode || a.Secret == b.Secret && maps.Equal(a.Extra, b.Extra))
}

// DeleteCredential removes one, with its tokens. A run that has used it still masks it.
func (s *Service) DeleteCredential(ctx context.Context, name string) error {
	if _, err := Allow(ctx, AdministerSecrets); err != nil {
		return err
	}
	return s.audited(ctx, "credential.delete", name, nil, func(tx *store.Tx) error { return noCredential(tx.DeleteOutboundCredential(name), name) })
}
