// Package servertest starts real servers for tests, and talks to them over HTTP.
package servertest

import (
	"context"
	"log/slog"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/local"
	"github.com/weirflow/weir/internal/nodes"
	"github.com/weirflow/weir/internal/server"
)

// AdminToken is that of every test server.
const AdminToken = "the-admin-token"

// Options sets up a server. Processors are added to the built-in ones, and nodes may call loopback.
type Options struct {
	server.Config
	local.Options
}

// Server runs in the test's process. As a [Client], it is the admin.
type Server struct {
	*Client
	*server.Server
	options Options
	stop    func()
}

// Start starts a server on loopback, which stops with the test.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	if options.Data == "" && options.DB == "" {
		options.Data = migratedFolder(t)
	} else if options.Data == "" {
		options.Data = t.TempDir()
	}
	if options.Grace == 0 {
		options.Grace = time.Second
	}
	if options.Log == nil {
		options.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	}
	s := &Server{Client: &Client{T: t, Token: AdminToken}, options: options}
	s.Start()
	t.Cleanup(s.Stop)
	return s
}

// Start starts a stopped server again, on its data and at a new address.
func (s *Server) Start() {
	t, options := s.T, s.options
	t.Helper()
	options.Processors, options.AllowHosts = slices.Concat(nodes.All(), options.Processors), append(options.AllowHosts, "127.0.0.1")
	runner, err := local.New(options.Options)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s.URL, options.AdminToken = "http://"+listener.Addr().String(), AdminToken
	if options.PublicURL == "" {
		options.PublicURL = s.URL
	}
	s.Server, err = server.Open(t.Context(), runner, options.Config)
	must(t, err)
	must(t, s.Server.Start(t.Context()))
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- s.Serve(ctx, listener) }()
	s.stop = func() {
		transport.CloseIdleConnections()
		cancel()
		must(t, <-served)
		must(t, s.Close())
		runner.Close()
	}
}

// Stop shuts the server down as SIGTERM would.
func (s *Server) Stop() {
	if stop := s.stop; stop != nil {
		s.stop = nil
		stop()
	}
}

// Restart stops the server and starts it again.
func (s *Server) Restart() {
	s.Stop()
	s.Start()
}

// Options returns what the server was started with, for a second one on its database.
func (s *Server) Options() Options { return s.options }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
