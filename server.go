package weir

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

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
	// PublicURL is where people and other systems reach [App.Handler].
	PublicURL string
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

// Start makes the app a server: it opens the database, publishes the
// [Config] Workflows, and drives stored runs until [App.Close]. ctx bounds only
// the start. [App.Run] still runs in memory.
func (a *App) Start(ctx context.Context, c ServerConfig) (err error) {
	if a.server.Load() != nil {
		return errStarted
	}
	s, err := server.Open(ctx, a.runner, server.Config{
		Data: c.Data, DB: c.DB, Key: c.Key, AdminToken: c.AdminToken, PublicURL: c.PublicURL, FailureWorkflow: c.FailureWorkflow,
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

// Handler serves the API and the editor. It belongs at the root of its host, and
// answers 503 until [App.Start].
func (a *App) Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if s := a.server.Load(); s != nil {
			s.Router.ServeHTTP(w, req)
		} else {
			http.Error(w, "Weir has not been started.", http.StatusServiceUnavailable)
		}
	})
}
