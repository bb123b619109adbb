package weir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/weirflow/weir/internal/clients/openid"
	"github.com/weirflow/weir/internal/server"
)

var errStarted = errors.New("weir: the app has been started already")

// ServerConfig has the settings of `weir serve`. Its zero value keeps
// everything in SQLite, in the folder "weir-data".
type ServerConfig struct {
	// Data is the folder for the SQLite database and the key file.
	Data string
	// DB, unless empty, is the address of a Postgres database to use instead.
	DB string
	// Key, unless empty, encrypts secrets in place of the key file.
	Key string
	// AdminToken, unless empty, is a bearer token with every permission.
	AdminToken string
	// PublicURL is where people and other systems reach [App.Handler]. It may have a path.
	PublicURL string
	// TrustedProxies are the addresses and ranges, between commas, whose X-Forwarded-For is believed.
	TrustedProxies string
	// OIDC, unless nil, lets people sign in at a provider.
	OIDC *OIDCConfig
	// FailureWorkflow is started for a failed run whose workflow names none.
	FailureWorkflow string
	// MaxRuns is how many runs this process drives at once. The default is 256.
	MaxRuns int
	// MaxQueued is how many runs of one workflow may wait for their turn. The default is 100,000.
	MaxQueued int
	// KeepRuns and KeepDays, unless 0, bound the ended runs of each workflow that sets no such limit.
	KeepRuns, KeepDays int
	// GateExpiry is how long a confirmation gate waits. The default is 72 hours.
	GateExpiry time.Duration
	// MaxWait is the longest that a launch waits for its run. The default is a minute.
	MaxWait time.Duration
	// Grace is how long [App.Close] lets steps in flight finish. The default is 25 seconds.
	Grace time.Duration
}

// OIDCConfig has the --oidc settings of `weir serve`.
type OIDCConfig struct {
	Issuer, ClientID, ClientSecret string
	// Label is the provider's name on the sign-in page. The default is "SSO".
	Label string
	// Scopes are asked for beside openid. The default is profile and email.
	Scopes []string
	// GroupsClaim lists a person's groups. The default is "groups".
	GroupsClaim string
	// Roles are each GROUP=ROLE. The group * is everybody.
	Roles []string
}

// Start makes the app a server: it opens the database, publishes the
// [Config] Workflows, and drives stored runs until [App.Close]. ctx bounds only
// the start. [App.Run] still runs in memory.
func (a *App) Start(ctx context.Context, c ServerConfig) (err error) {
	if a.server.Load() != nil {
		return errStarted
	}
	s, err := server.Open(ctx, a.runner, server.Config{
		Data: c.Data, DB: c.DB, Key: c.Key, AdminToken: c.AdminToken, PublicURL: c.PublicURL, FailureWorkflow: c.FailureWorkflow,
		TrustedProxies: strings.Fields(strings.ReplaceAll(c.TrustedProxies, ",", " ")), OIDC: openid.Settings(*cmp.Or(c.OIDC, &OIDCConfig{})),
		MaxRuns: c.MaxRuns, GateExpiry: c.GateExpiry, Wait: c.MaxWait, Grace: c.Grace,
		MaxQueued: c.MaxQueued, KeepRuns: c.KeepRuns, KeepDays: c.KeepDays,
	})
	if err != nil {
		return err
	}
	loaded, err := s.Load(ctx, a.workflows)
	for _, result := range loaded {
		if result.Refusal != nil {
			err = errors.Join(err, fmt.Errorf("the workflow %q: %w\n%w", result.File, result.Refusal, result.Refusal.Problems))
		}
	}
	var link string
	if err == nil {
		link, err = s.SetupLink(ctx)
	}
	if link != "" {
		a.runner.Engine.Log.Warn("there is no admin yet", "create_one_at", link)
	}
	if err == nil {
		err = s.Start(ctx)
	}
	if err == nil && !a.server.CompareAndSwap(nil, s) {
		err = errStarted
	}
	if err != nil {
		return errors.Join(err, s.Close())
	}
	return nil
}

// Handler serves the API and the editor. It belongs at the path of the public URL,
// stripped or not, and answers 503 until [App.Start].
func (a *App) Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if s := a.server.Load(); s != nil {
			s.Router.ServeHTTP(w, req)
		} else {
			http.Error(w, "Weir has not been started.", http.StatusServiceUnavailable)
		}
	})
}
