// Package server puts the store, the services and their doors together.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/weirflow/weir/internal/api"
	"github.com/weirflow/weir/internal/api/flowdrop"
	"github.com/weirflow/weir/internal/api/hooks"
	"github.com/weirflow/weir/internal/api/mcp"
	"github.com/weirflow/weir/internal/api/pages"
	"github.com/weirflow/weir/internal/api/tools"
	v1 "github.com/weirflow/weir/internal/api/v1"
	"github.com/weirflow/weir/internal/clients/openid"
	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/monitor"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/web"
	"github.com/weirflow/weir/workflow"
)

// Server is an open database with its services.
type Server struct {
	Store   *store.Store
	Service *service.Service
	Router  *api.Router

	runner *local.Runner
	grace  time.Duration
	stop   sync.Once

	listeners    sync.WaitGroup
	endListeners context.CancelFunc
}

// Open connects and migrates. No run moves until [Server.Start].
func Open(ctx context.Context, runner *local.Runner, config Config) (s *Server, err error) {
	config.PublicURL = strings.TrimSuffix(cmp.Or(config.PublicURL, "http://"+DefaultListen), "/")
	if err := config.check(); err != nil {
		return nil, err
	}
	public, _ := url.Parse(config.PublicURL) // It has been checked.
	proxies, err := api.ParseProxies(config.TrustedProxies)
	if err != nil {
		return nil, fmt.Errorf("--trusted-proxy: %w", err)
	}
	provider, err := openid.New(config.OIDC, config.PublicURL+service.OIDCCallbackPath)
	if err != nil {
		return nil, err
	}
	s, log := &Server{runner: runner, grace: cmp.Or(config.Grace, DefaultGrace)}, runner.Engine.Log
	if s.Store, err = store.Open(ctx, store.Config{Dir: cmp.Or(config.Data, DefaultData), Postgres: config.DB, Key: config.Key, Log: log}); err != nil {
		return nil, err
	}
	watch, err := monitor.New(monitor.Config{Store: s.Store, Log: log, Role: cmp.Or(config.Role, "server"), Getenv: config.Getenv, Uncounted: service.SourceTest})
	if err != nil {
		return nil, errors.Join(err, s.Store.Close())
	}
	s.Service, err = service.New(service.Config{
		Monitor: watch,
		Store:   s.Store, Catalog: runner.Catalog, Engine: *runner.Engine, Models: runner.Models, SMTP: runner.SMTP, Credentials: runner.Credentials, Log: log,
		PathPrefix: public.Path, OIDC: provider,
		AdminToken: config.AdminToken, PublicURL: config.PublicURL, FailureWorkflow: config.FailureWorkflow,
		MaxRuns: config.MaxRuns, Lease: config.Lease, GateExpiry: config.GateExpiry, Wait: config.Wait, Clock: config.Clock,
		MaxQueued: config.MaxQueued, Keep: store.Keep{Runs: config.KeepRuns, Days: config.KeepDays}, Paused: config.Paused,
		Data: cmp.Or(config.Data, DefaultData), Adopt: config.Adopt, Linger: config.Linger,
	})
	if err != nil {
		return nil, errors.Join(err, s.Store.Close())
	}
	watch.Watch(s.Service.Worker())
	s.Router = api.NewRouter(s.Service, web.HandlerAt(public.Path), log)
	s.Router.Proxies = proxies
	v1.Mount(s.Router)
	toolset := tools.New(s.Router)
	if err := toolset.InstallAssistant(); err != nil {
		return nil, errors.Join(err, s.Store.Close())
	}
	mcp.Mount(s.Router, toolset)
	flowdrop.Mount(s.Router)
	pages.Mount(s.Router)
	hooks.Mount(s.Router)
	if err := s.Router.CheckPrefix(); err != nil {
		return nil, errors.Join(fmt.Errorf("--public-url: %w", err), s.Store.Close())
	} else if err := s.Service.CheckOIDC(ctx); err != nil {
		return nil, errors.Join(err, s.Store.Close())
	}
	return s, nil
}

// Load publishes the workflows that a program was configured with, and these files.
func (s *Server) Load(ctx context.Context, configured []*workflow.Workflow, files ...service.File) ([]service.Imported, error) {
	for _, w := range configured {
		data, err := s.runner.Convert(w, workflow.FlowDrop)
		if err != nil {
			return nil, fmt.Errorf("the workflow %q: %w", w.ID, err)
		}
		files = append(files, service.File{Name: w.ID, Data: data})
	}
	return s.Service.Import(service.As(ctx, service.System), service.ImportOptions{}, files...)
}

// SetupLink is where the first admin is created, or empty once there is one.
func (s *Server) SetupLink(ctx context.Context) (string, error) {
	return s.Service.SetupLink(service.As(ctx, service.System))
}

// Start begins to drive runs, first those that the last process left.
func (s *Server) Start(ctx context.Context) error {
	if s.Service.Worker().Paused {
		return nil
	}
	s.Service.Monitor().Start(ctx)
	err := s.Service.Worker().Start(ctx)
	if err == nil {
		s.startListeners()
	}
	return err
}

func (s *Server) stopRuns() {
	s.stop.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), s.grace)
		defer cancel()
		s.Service.Monitor().Draining.Store(true)
		s.stopListeners(ctx)
		s.Service.Worker().Stop(ctx)
		s.Service.Monitor().Close()
	})
}

// Close lets the jobs in flight finish, within the grace period, and closes the database.
func (s *Server) Close() error {
	s.stopRuns()
	s.Service.Close()
	return s.Store.Close()
}
