// Package smtptest is a strict SMTP server on loopback, which keeps what it is sent.
package smtptest

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/weirflow/weir/internal/clients/smtp"
)

// Sender is that of [Server.Settings].
const Sender = "Weir <weir@example.com>"

// Options sets up a server. Its zero value takes all mail, unencrypted.
type Options struct {
	// Security is demanded: [smtp.StartTLS] or [smtp.TLS].
	Security string
	// Username, unless empty, must sign in.
	Username, Password string
	// Reply, if set, may answer in the server's place, with a line such as "451 Busy" or with [HangUp].
	// It sees each command, and "." when a message has been read.
	Reply func(command string) string
}

// HangUp is the reply that closes the connection. At ".", the message is kept first.
const HangUp = "hang up"

// Server listens until it is closed.
type Server struct {
	// Roots trusts its certificate.
	Roots *x509.CertPool

	options  Options
	listener net.Listener
	secure   *tls.Config
	took     func(Message)
	fault    func(error)
	sessions sync.WaitGroup

	mu       sync.Mutex
	messages []Message
}

// Start starts one that stops with the test, and fails that if a client breaks the protocol.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	s, err := Listen(options, func(Message) {}, func(err error) { t.Errorf("smtptest: %v", err) })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// Listen starts one outside a test.
func Listen(options Options, took func(Message), fault func(error)) (s *Server, err error) {
	s = &Server{Roots: x509.NewCertPool(), options: options, took: took, fault: fault}
	if options.Security != "" {
		lender := httptest.NewTLSServer(nil) // Its certificate is for 127.0.0.1.
		lender.Close()
		s.secure = &tls.Config{Certificates: lender.TLS.Certificates}
		s.Roots.AddCert(lender.Certificate())
	}
	if s.listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, err
	}
	s.sessions.Go(func() {
		for conn, err := s.listener.Accept(); err == nil; conn, err = s.listener.Accept() {
			s.sessions.Go(func() { s.serve(conn) })
		}
	})
	return s, nil
}

// Close waits for the clients to hang up.
func (s *Server) Close() {
	_ = s.listener.Close() // It may be closed already.
	s.sessions.Wait()
}

// Settings are those that reach it.
func (s *Server) Settings() smtp.Settings {
	return smtp.Settings{
		Host: "127.0.0.1", Port: s.listener.Addr().(*net.TCPAddr).Port, Security: s.options.Security,
		Username: s.options.Username, Password: s.options.Password, From: Sender,
	}
}

// Messages lists what it has taken so far.
func (s *Server) Messages() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.messages)
}

// Await returns the messages, once there are this many.
func (s *Server) Await(t testing.TB, count int) []Message {
	t.Helper()
	for limit := time.Now().Add(30 * time.Second); len(s.Messages()) < count; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatalf("smtptest: %d messages came, and not %d", len(s.Messages()), count)
		}
	}
	return s.Messages()
}

func (s *Server) keep(m Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.messages = append(s.messages, m)
	s.took(m)
}
