// Package service holds the server's use cases. Each checks the access of the
// [Actor] in its context, so that every door behaves alike.
package service

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"github.com/weirflow/weir/internal/clients/credential"
	"github.com/weirflow/weir/internal/clients/llm"
	"github.com/weirflow/weir/internal/clients/openid"
	"github.com/weirflow/weir/internal/clients/smtp"
	"github.com/weirflow/weir/internal/clients/workshop"
	"github.com/weirflow/weir/internal/engine"
	"github.com/weirflow/weir/internal/graph/catalog"
	"github.com/weirflow/weir/internal/monitor"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
	"github.com/weirflow/weir/value"
)

const (
	// DefaultGateExpiry is how long a confirmation gate waits.
	DefaultGateExpiry = 72 * time.Hour
	// DefaultWait is the longest that a caller waits for a run.
	DefaultWait = time.Minute

	mostDefinitions = 512
)

// Config sets up a Service.
type Config struct {
	Store *store.Store
	// Catalog has the types that the binary ships.
	Catalog *catalog.Catalog
	// Engine is completed with what the server supplies. Its vault is asked for
	// whatever is not stored.
	Engine engine.Engine
	// Models has the providers that the process was started with.
	Models *llm.Client
	// Credentials has those that the process was started with.
	Credentials *credential.Client
	// SMTP is the mail server that the process was started with, if any.
	SMTP smtp.Settings
	// AdminToken, unless empty, is a bearer token with every permission.
	AdminToken string
	// PublicURL is where people and other systems reach the server.
	PublicURL string
	// PathPrefix is its path.
	PathPrefix string
	// OIDC, unless nil, signs people in.
	OIDC *openid.Provider
	// FailureWorkflow is started for a failed run whose workflow names none.
	FailureWorkflow    string
	MaxRuns, MaxQueued int
	// Keep holds for the workflows that set no limit of their own.
	Keep store.Keep
	// Data is the folder that has the workshop, and Adopt the home of another, which is gone.
	Data, Adopt string
	Linger      time.Duration
	// Paused refuses every launch.
	Paused     bool
	Lease      time.Duration
	GateExpiry time.Duration
	Wait       time.Duration
	Log        *slog.Logger
	// Clock is what schedules go by, if not the machine's.
	Clock   func() time.Time
	Monitor *monitor.Monitor
}

// Service is a server, without its doors.
type Service struct {
	config Config
	store  *store.Store
	engine *engine.Engine
	worker *worker.Worker
	log    *slog.Logger

	sites       perGeneration[site]
	accesses    perGeneration[access]
	modelsKept  perGeneration[llm.Settings]
	formsKept   perGeneration[formsByID]
	mailKept    perGeneration[smtp.Settings]
	assistant   assistant
	credentials *credential.Client
	hashing     *semaphore.Weighted
	definitions *lru.Cache[string, *definition]
	feeds       feeds
	rates       rates
	workshop    *workshop.Workshop
}

// New returns a service that drives no runs until its worker is started.
func New(config Config) (s *Service, err error) {
	config.Wait = cmp.Or(config.Wait, DefaultWait)
	if config.Clock == nil {
		config.Clock = time.Now
	}
	s = &Service{config: config, store: config.Store, engine: new(config.Engine), log: config.Log}
	s.engine.MaxSleep, s.engine.GateExpiry = worker.MaxSleep, cmp.Or(config.GateExpiry, DefaultGateExpiry)
	s.engine.Workflows, s.engine.Limiter, s.engine.Address = host{s}, s.store, s.address
	s.engine.Vault, s.hashing = &vault{service: s}, semaphore.NewWeighted(mostHashing)
	s.engine.Entries = entryHost{s.store, s}
	s.engine.Memory, s.engine.Live = s.store, s.announceToken
	s.engine.Documents, s.engine.Models = s.store.Library(), config.Models.With(s.modelSettings)
	s.engine.Mail = s.mailer()
	s.engine.Files.Store = s.store
	s.credentials = config.Credentials.With(func(given credential.Source) credential.Source { return storedCredentials{s, given} })
	s.engine.Credentials = s.credentials
	if s.definitions, err = lru.New[string, *definition](mostDefinitions); err != nil {
		return nil, err
	}
	s.engine.Linger = cmp.Or(config.Linger, DefaultLinger)
	home, err := s.openWorkshop()
	if err != nil {
		return nil, fmt.Errorf("the work folder: %w", err)
	}
	s.worker, err = worker.New(worker.Config{
		Store: s.store, Engine: s.engine, Host: host{s}, MaxRuns: config.MaxRuns, MaxQueued: config.MaxQueued, Lease: config.Lease,
		Paused: config.Paused, Log: s.log, FireDue: s.FireDue, Prune: s.pruneIfDue,
		Home: home, Adopted: config.Adopt, Tidy: s.tidyWorkshop,
	})
	if err == nil {
		s.store.Listen(s.hear)
	}
	return s, err
}

// Worker returns what drives the runs, for its owner to start and stop.
func (s *Service) Worker() *worker.Worker { return s.worker }

// PublicURL has no slash at its end.
func (s *Service) PublicURL() string { return s.config.PublicURL }

// PathPrefix is the path of the public URL, such as "/weir", or empty.
func (s *Service) PathPrefix() string { return s.config.PathPrefix }

// Ready reports whether the database answers.
func (s *Service) Ready(ctx context.Context) error { return s.store.Ping(ctx) }

// audited makes a change, and logs it in the same transaction (DUR-5).
func (s *Service) audited(ctx context.Context, action, target string, detail *value.Object, change func(*store.Tx) error) error {
	actor := ActorOf(ctx)
	return s.commit(ctx, func(tx *store.Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		return tx.Audit(store.AuditEntry{ActorID: actor.ID, Actor: actor.Name, Action: action, Target: target, Detail: cmp.Or(detail, &value.Object{})})
	})
}

// perGeneration keeps something read from the store until any process calls [store.Tx.Touch].
type perGeneration[T any] struct {
	mu         sync.Mutex
	generation int64
	kept       *T
}

func (c *perGeneration[T]) get(ctx context.Context, s *store.Store, read func(context.Context) (*T, error)) (*T, error) {
	generation, err := s.Generation(ctx)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.kept == nil || generation > c.generation {
		fresh, err := read(ctx)
		if err != nil {
			return nil, err
		}
		c.kept, c.generation = fresh, generation
	}
	return c.kept, nil
}
