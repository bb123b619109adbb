package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/weirflow/weir/internal/api"
)

// Serve answers requests until ctx ends, and then lets them and the runs finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	return s.serve(ctx, listener, s.Router)
}

// ServeProbes is [Server.Serve] for a worker, which answers only those who monitor it.
func (s *Server) ServeProbes(ctx context.Context, listener net.Listener) error {
	probes := http.NewServeMux()
	for _, path := range api.Probes {
		probes.Handle(path, s.Router)
	}
	return s.serve(ctx, listener, probes)
}

func (s *Server) serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(s.runner.Engine.Log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	patience, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	go func() {
		s.stopRuns()
		time.AfterFunc(2*time.Second, giveUp) // For the last replies.
	}()
	if server.Shutdown(patience) != nil {
		return server.Close()
	}
	return nil
}
