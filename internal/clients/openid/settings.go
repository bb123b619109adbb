package openid

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// The defaults.
const (
	DefaultScopes      = "profile,email"
	DefaultGroupsClaim = "groups"
)

// everybody stands for any group, or none.
const everybody = "*"

// Settings name a provider. With none of them, there is no such sign-in.
type Settings struct {
	Issuer, ClientID, ClientSecret string
	// Label is the provider's name on the sign-in page.
	Label       string
	Scopes      []string
	GroupsClaim string
	// Roles are each GROUP=ROLE.
	Roles []string
}

func (s *Settings) isZero() bool {
	return s.Issuer+s.ClientID+s.ClientSecret+s.Label+s.GroupsClaim == "" && len(s.Scopes)+len(s.Roles) == 0
}

func (s *Settings) check() error {
	issuer, err := url.Parse(s.Issuer)
	switch {
	case s.Issuer == "":
		return errors.New("--oidc-issuer is missing, and other OIDC settings are given")
	case err != nil || issuer.Host == "" || issuer.RawQuery+issuer.Fragment != "" || issuer.User != nil,
		issuer.Scheme != "https" && (issuer.Scheme != "http" || !isLoopback(issuer.Hostname())):
		return errors.New("--oidc-issuer is not of the form https://HOST/PATH; only one on loopback may be http")
	case strings.Contains(issuer.Path, "/.well-known/"):
		return errors.New("--oidc-issuer is the provider's address without /.well-known/openid-configuration")
	case s.ClientID == "":
		return errors.New("--oidc-client-id is missing")
	case len(s.Roles) == 0:
		return errors.New("--oidc-role is missing, so nobody could sign in; give at least one GROUP=ROLE")
	}
	return nil
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback()
}

type mapping struct{ group, role string }

// readMappings cuts at the last "=", since a group from a directory has its own.
func readMappings(texts []string) (mappings []mapping, err error) {
	for _, text := range texts {
		at := strings.LastIndexByte(text, '=')
		m := mapping{strings.TrimSpace(text[:max(at, 0)]), strings.TrimSpace(text[at+1:])}
		if m.group == "" || m.role == "" {
			return nil, fmt.Errorf("--oidc-role: %q is not of the form GROUP=ROLE", text)
		}
		mappings = append(mappings, m)
	}
	return mappings, nil
}

// Roles lists all that a group is mapped to.
func (p *Provider) Roles() (roles []string) {
	for _, m := range p.mappings {
		roles = append(roles, m.role)
	}
	return roles
}

// RolesOf lists those of a member of these groups.
func (p *Provider) RolesOf(groups []string) (roles []string) {
	for _, m := range p.mappings {
		if m.group == everybody || slices.Contains(groups, m.group) {
			roles = append(roles, m.role)
		}
	}
	return roles
}
