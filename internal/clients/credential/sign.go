package credential

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/clients/outbound"
	"github.com/weirflow/weir/node"
)

// signer holds the key that a request carries: the credential's secret, or an access token.
type signer struct {
	*Credential
	name, key string
}

// secrets are what a run must mask.
func (s signer) secrets() []string {
	secrets := []string{s.key}
	if s.Kind == Basic {
		secrets = append(secrets, s.Username+":"+s.key)
		if len(s.key) < shortestSecret { // Some services take their key as the username.
			secrets = append(secrets, s.Username)
		}
	} else if _, token, hasScheme := strings.Cut(s.key, " "); hasScheme && s.Kind == Header {
		secrets = append(secrets, token)
	}
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortestSecret })
}

func (s signer) Sign(hop *http.Request) error {
	switch s.Kind {
	case Basic:
		hop.SetBasicAuth(s.Username, s.key)
	case Header:
		hop.Header.Set(s.Parameter, s.key)
	case Query:
		hop.URL.RawQuery = strings.TrimPrefix(outbound.QueryWithout(hop.URL.RawQuery, s.Parameter)+"&"+url.Values{s.Parameter: {s.key}}.Encode(), "&")
	case Path:
		return s.signPath(hop)
	default:
		hop.Header.Set("Authorization", "Bearer "+s.key)
	}
	return nil
}

var braces = strings.NewReplacer("{", "%7B", "}", "%7D")

func (s signer) signPath(hop *http.Request) error {
	placeholder := "{" + cmp.Or(s.Parameter, "token") + "}"
	if hop.Response == nil && !strings.Contains(hop.URL.Path, placeholder) && !strings.Contains(hop.URL.Path, s.key) {
		return &node.Error{Code: "invalid_url", Message: fmt.Sprintf("The credential %q goes in the URL's path. Write %s where it belongs.", s.name, placeholder)}
	}
	// EscapedPath ignores a RawPath with bare braces, and would lose its escaped slashes.
	hop.URL.RawPath = braces.Replace(hop.URL.RawPath)
	hop.URL.RawPath = strings.Replace(hop.URL.EscapedPath(), url.PathEscape(placeholder), url.PathEscape(s.key), 1)
	hop.URL.Path = strings.Replace(hop.URL.Path, placeholder, s.key, 1)
	return nil
}

// Strip takes out a key that a redirect has copied, and refuses the hop if it cannot.
func (s signer) Strip(hop *http.Request) error {
	if s.Kind == Query && hop.URL.Query().Get(s.Parameter) == s.key {
		hop.URL.RawQuery = outbound.QueryWithout(hop.URL.RawQuery, s.Parameter)
	}
	address := hop.URL.Path + "?" + hop.URL.RawQuery
	decoded, _ := url.QueryUnescape(address)
	holds := func(text string) bool { return strings.Contains(address, text) || strings.Contains(decoded, text) }
	if (s.Kind == Query || s.Kind == Path) && (holds(s.key) || holds(url.QueryEscape(s.key))) {
		return notAllowed("The request was redirected to %s, at an address that holds the credential %q.", hop.URL.Host, s.name)
	}
	return nil
}

func notAllowed(format string, args ...any) error {
	return &node.Error{Code: "credential_not_allowed", Message: fmt.Sprintf(format, args...)}
}
