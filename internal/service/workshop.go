package service

import (
	"context"
	"encoding/hex"
	"errors"
	"path/filepath"
	"regexp"
	"time"

	"github.com/weirflow/weir/internal/clients/workshop"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// DefaultLinger is how long a coding agent is kept running for an answer.
const DefaultLinger = 15 * time.Minute

// AdministerWorkshop decides which repositories runs may write to, and which agents they may start.
const AdministerWorkshop Permission = "administer repositories and agents"

// Registration is a kind of thing that an admin registers for the coding nodes.
type Registration[T interface{ Check() error }] struct {
	kind       store.Kind
	noun, code string
}

// The two kinds.
var (
	Repositories = Registration[workshop.Repository]{"repository", "repository", "REPOSITORY"}
	CodingAgents = Registration[workshop.Agent]{"coding_agent", "coding agent", "CODING_AGENT"}
)

// Registered is one of them. Settings is nil for a caller who may only use it.
type Registered[T any] struct {
	Name      string
	Settings  *T
	ChangedAt store.Time
}

var registeredName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`)

// List gives them by name.
func (r Registration[T]) List(ctx context.Context, s *Service) ([]Registered[T], error) {
	actor, err := Allow(ctx, AdministerWorkshop, node.RunCommands)
	if err != nil {
		return nil, err
	}
	documents, err := s.store.Documents(ctx, r.kind)
	list := make([]Registered[T], len(documents))
	for i, d := range documents {
		if list[i] = (Registered[T]{Name: d.ID, ChangedAt: d.ChangedAt}); err == nil && actor.May(AdministerWorkshop) {
			err = value.Decode(d.Body, &list[i].Settings)
		}
	}
	return list, err
}

// Put adds or replaces one. An agent is a command, so both permissions are needed.
func (r Registration[T]) Put(ctx context.Context, s *Service, name string, settings T) (Registered[T], error) {
	registered := Registered[T]{name, &settings, store.Now()}
	actor, err := Allow(ctx, AdministerWorkshop)
	switch fault := settings.Check(); {
	case err != nil:
		return registered, err
	case !actor.May(node.RunCommands):
		return registered, forbidden(node.RunCommands)
	case !registeredName.MatchString(name):
		return registered, Refuse(Invalid, "INVALID_NAME", "A name has up to 64 lower-case letters, digits, dashes and underscores, and starts with a letter.")
	case fault != nil:
		return registered, Refuse(Invalid, r.code+"_INVALID", "The %s cannot be used: %v.", r.noun, fault)
	}
	body, err := documentOf(settings)
	if err != nil {
		return registered, err
	}
	return registered, s.audited(ctx, string(r.kind)+".save", name, nil, func(tx *store.Tx) error { return tx.PutDocument(r.kind, name, body) })
}

// Delete removes one. The runs that have begun can then no longer use it.
func (r Registration[T]) Delete(ctx context.Context, s *Service, name string) error {
	if _, err := Allow(ctx, AdministerWorkshop); err != nil {
		return err
	}
	return s.audited(ctx, string(r.kind)+".delete", name, nil, func(tx *store.Tx) error {
		return instead(tx.DeleteDocument(r.kind, name), store.ErrNotFound, Refuse(NotFound, r.code+"_NOT_FOUND", "There is no %s %q.", r.noun, name))
	})
}

func (r Registration[T]) find(ctx context.Context, s *Service, name string, otherwise func(context.Context, string) (T, error)) (settings T, err error) {
	d, err := s.store.Document(ctx, r.kind, name)
	if errors.Is(err, store.ErrNotFound) {
		return otherwise(ctx, name)
	} else if err != nil {
		return settings, s.unreachable("a "+r.noun, err)
	}
	return settings, value.Decode(d.Body, &settings)
}

// registry has what is stored, and else what the process was started with.
type registry struct{ *Service }

func (r registry) Repository(ctx context.Context, name string) (workshop.Repository, error) {
	return Repositories.find(ctx, r.Service, name, workshop.Environment{}.Repository)
}

func (r registry) Agent(ctx context.Context, name string) (workshop.Agent, error) {
	return CodingAgents.find(ctx, r.Service, name, workshop.Environment{}.Agent)
}

// openWorkshop gives each database a folder of its own, so that no run is ever judged by another's rows (DUR-22).
func (s *Service) openWorkshop() (home string, err error) {
	s.workshop = workshop.New(filepath.Join(s.config.Data, "work", hex.EncodeToString([]byte(s.store.Sign("workshop", "")[:5]))), registry{s}, s.log)
	if s.engine.Workshop = s.workshop; !s.engine.AllowCommands {
		return "", nil
	}
	return s.workshop.Home()
}

func (s *Service) tidyWorkshop(ctx context.Context) error {
	if !s.engine.AllowCommands {
		return nil
	}
	return s.workshop.Tidy(func(runID string) (bool, error) {
		run, err := s.store.Run(ctx, runID)
		if errors.Is(err, store.ErrNotFound) {
			return true, nil
		}
		return err == nil && run.Status.Final(), err
	})
}

// Close is for when the worker has stopped.
func (s *Service) Close() { s.workshop.Close() }
