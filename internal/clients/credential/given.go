package credential

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/weirflow/weir/node"
)

const variablePrefix = "WEIR_CREDENTIAL_"

// Given is the source of the credentials that a process was started with: in a
// map, or else as JSON in WEIR_CREDENTIAL_NAME. Their tokens live in memory.
type Given struct {
	byName map[string]*given
	mu     sync.Mutex
}

type given struct {
	Credential
	renewing sync.Mutex
	token    Token // Guarded by Given.mu.
}

// NewGiven checks those of the map. A faulty variable matters only once it is named.
func NewGiven(credentials map[string]Credential) (*Given, error) {
	g := &Given{byName: map[string]*given{}}
	for name, c := range credentials {
		if err := c.Check(); err != nil {
			return nil, fmt.Errorf("the credential %q cannot be used: %w", name, err)
		}
		g.byName[name] = &given{Credential: c, token: Token{Refresh: c.RefreshToken}}
	}
	return g, nil
}

func (g *Given) find(name string) (*given, Token, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	variable := variablePrefix + strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(name))
	for _, key := range []string{name, variable} { // Two spellings of one variable share its token.
		if found := g.byName[key]; found != nil && !strings.HasPrefix(name, variablePrefix) {
			return found, found.token, nil
		}
	}
	text, isSet := os.LookupEnv(variable)
	if !isSet {
		return nil, Token{}, &node.Error{Code: "credential_missing", Message: fmt.Sprintf("There is no credential %q. The variable %s can supply it.", name, variable)}
	}
	found := &given{}
	if err := found.read(text); err != nil {
		return nil, Token{}, &node.Error{Code: "credential_invalid", Message: fmt.Sprintf("The credential in %s cannot be used: %v.", variable, err)}
	}
	found.token.Refresh, g.byName[variable] = found.RefreshToken, found
	return found, found.token, nil
}

// read does not pass on the decoder's error, which may quote the secret.
func (c *Credential) read(text string) error {
	err := json.Unmarshal([]byte(text), c, json.RejectUnknownMembers(true))
	if fault, ok := errors.AsType[*json.SemanticError](err); ok && fault.JSONPointer != "" {
		return fmt.Errorf("its field %q is unknown, or has the wrong type", fault.JSONPointer[1:])
	} else if err != nil {
		return errors.New(`it must be JSON such as {"kind": "bearer", "hosts": ["api.example.com"], "secret": "…"}`)
	}
	return c.Check()
}

// Find implements [Source].
func (g *Given) Find(_ context.Context, name string) (*Credential, Token, error) {
	found, token, err := g.find(name)
	if err != nil {
		return nil, token, err
	}
	return &found.Credential, token, nil
}

// Renew implements [Source].
func (g *Given) Renew(_ context.Context, name string, fetch func(*Credential, Token) (Token, error)) (Token, error) {
	found, token, err := g.find(name)
	if err != nil {
		return token, err
	}
	found.renewing.Lock()
	defer found.renewing.Unlock()
	token, err = fetch(&found.Credential, found.token) // Only the holder of renewing writes it.
	g.mu.Lock()
	defer g.mu.Unlock()
	found.token = token
	return token, err
}
