package service

import (
	"context"
	"net/http"
	"time"

	"github.com/weirflow/weir/internal/monitor"
	"github.com/weirflow/weir/internal/store"
	"github.com/weirflow/weir/internal/worker"
)

// Monitor returns what counts this process's work.
func (s *Service) Monitor() *monitor.Monitor { return s.config.Monitor }

// Paused reports whether the server was started to keep all runs at rest.
func (s *Service) Paused() bool { return s.config.Paused }

// TakesWork reports whether the process should be sent requests.
func (s *Service) TakesWork(ctx context.Context) error {
	if s.Monitor().Draining.Load() {
		return worker.ErrStopping
	}
	const patience = 2 * time.Second // A database may hang, and not refuse.
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return s.Ready(ctx)
}

// Metrics returns what answers a scrape.
func (s *Service) Metrics(ctx context.Context) (http.Handler, error) {
	if _, err := Allow(ctx, ViewMetrics); err != nil {
		return nil, err
	}
	return s.Monitor().Metrics(), nil
}

// Activity tells what the runs of one workflow, or of all, did in each step of a span.
func (s *Service) Activity(ctx context.Context, workflowID string, span store.Span) ([]store.Tally, error) {
	if _, err := Allow(ctx, ViewMetrics, ViewAnyRun); err != nil {
		return nil, err
	}
	_ = s.Monitor().Flush(ctx) // A database that takes no write can still be read.
	return s.store.Tallies(ctx, workflowID, span, store.Now())
}

// Processes lists the servers and the workers.
func (s *Service) Processes(ctx context.Context) ([]store.Process, error) {
	if _, err := Allow(ctx, ViewMetrics); err != nil {
		return nil, err
	}
	return s.store.Processes(ctx)
}
