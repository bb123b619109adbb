package server

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/service"
	"github.com/weirflow/weir/value"
)

// Fire is a [local.Fire] for the program that hosts the server.
func (s *Server) Fire(ctx context.Context, topic, key string, data *value.Object) (runIDs []string, err error) {
	outcomes, err := s.Service.Fire(service.As(ctx, service.System), service.Event{Topic: topic, Key: key, Data: data})
	for _, outcome := range outcomes {
		runIDs = append(runIDs, outcome.RunID)
	}
	return runIDs, err
}

func (s *Server) startListeners() {
	ctx, cancel := context.WithCancel(context.Background())
	s.endListeners = cancel
	for _, listen := range s.runner.Listeners {
		s.listeners.Go(func() { s.keepListening(ctx, listen) })
	}
}

// stopListeners lets them fire their last events, until ctx ends.
func (s *Server) stopListeners(ctx context.Context) {
	if s.endListeners == nil {
		return
	}
	s.endListeners()
	stopped := make(chan struct{})
	go func() {
		s.listeners.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-ctx.Done():
		s.runner.Engine.Log.Warn("a listener has not returned at the end of its context")
	}
}

func (s *Server) keepListening(ctx context.Context, listen local.Listener) {
	const first, longest = 100 * time.Millisecond, 30 * time.Second
	for wait := first; ; wait = min(2*wait, longest) {
		began := time.Now()
		err := s.listenOnce(ctx, listen)
		if err == nil || ctx.Err() != nil {
			return
		} else if time.Since(began) > longest {
			wait = first
		}
		s.runner.Engine.Log.Error("a listener has failed, and will be called again", "after", wait, "error", err)
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
	}
}

func (s *Server) listenOnce(ctx context.Context, listen local.Listener) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return listen(ctx, s.Fire)
}
