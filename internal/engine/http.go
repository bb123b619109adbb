package engine

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/weirflow/weir/internal/hostlist"
	"github.com/weirflow/weir/node"
)

// Credentials sends the requests that name one. Before a secret leaves the process, it is given to hide.
type Credentials interface {
	Do(req *http.Request, options node.HTTPOptions, workflowID string, hide func(secret string)) (*http.Response, error)
	// Usable says why a workflow cannot use one, whatever the request.
	Usable(ctx context.Context, name, workflowID string) error
}

// requester is a call's HTTP client.
type requester call

func (r *requester) Do(req *http.Request, options node.HTTPOptions) (*http.Response, error) {
	if r.hosted != nil {
		options.Admit = admitting(r.hosted, options.Admit)
	}
	if options.Credential == "" {
		return r.driver.engine.HTTP.Do(req, options)
	}
	return r.driver.engine.Credentials.Do(req, options, r.WorkflowID, func(text string) {
		c, unlock := (*recorder)(r).locked()
		defer unlock()
		secret, run := Secret{Name: options.Credential, Value: text}, c.driver.Run
		run.fresh = append(run.fresh, run.learn([]Secret{secret})...)
		c.keepWithin(secret)
	})
}

// keepWithin masks a secret in the job's outcome, before any other node can read and re-encode it.
func (c *call) keepWithin(secret Secret) {
	if !slices.ContainsFunc(c.kept, func(known Secret) bool { return known.Value == secret.Value }) {
		c.kept = append(c.kept, secret)
		c.confined = NewMask(c.kept)
	}
}

// admitting refuses an address that is not among the hosts of every secret.
func admitting(secrets []Secret, next func(*url.URL) error) func(*url.URL) error {
	return func(address *url.URL) error {
		for _, secret := range secrets {
			if !hostlist.Has(secret.Hosts, address) {
				return &node.Error{Code: "secret_not_allowed", Message: fmt.Sprintf("The secret %q may not be sent to %s.", secret.Name, address.Host)}
			}
		}
		if next != nil {
			return next(address)
		}
		return nil
	}
}
