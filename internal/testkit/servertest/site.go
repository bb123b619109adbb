package servertest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// Site stands in for an outside service. It counts the calls to each path, and echoes their bodies.
type Site struct {
	t   testing.TB
	URL string

	mu       sync.Mutex
	calls    map[string]int
	handlers map[string]http.HandlerFunc
}

// NewSite starts a site on loopback, which stops with the test.
func NewSite(t testing.TB) *Site {
	s := &Site{t: t, calls: map[string]int{}, handlers: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A caller that was killed sends what it can.
	r.Body = io.NopCloser(strings.NewReader(string(body)))
	s.mu.Lock()
	s.calls[r.URL.Path]++
	handler := s.handlers[r.URL.Path]
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	if handler != nil {
		handler(w, r)
	}
	_, _ = w.Write(body) //nolint:gosec // Only tests read it.
}

// In puts the site's address in place of each SITE in a workflow.
func (s *Site) In(workflow string) string { return strings.ReplaceAll(workflow, "SITE", s.URL) }

// Before has a path do something before it answers.
func (s *Site) Before(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

// Hold keeps the calls to a path waiting, until they are released or their callers leave.
func (s *Site) Hold(path string) (release func()) {
	released := make(chan struct{})
	s.Before(path, func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
		case <-r.Context().Done():
		}
	})
	return sync.OnceFunc(func() { close(released) })
}

// Calls says how many have reached a path.
func (s *Site) Calls(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[path]
}

// Called checks that exactly so many calls have reached a path.
func (s *Site) Called(path string, want int) {
	s.t.Helper()
	if got := s.Calls(path); got != want {
		s.t.Errorf("%s was called %d times, want %d", path, got, want)
	}
}

// Await returns once so many calls have reached a path.
func (s *Site) Await(path string, calls int) {
	s.t.Helper()
	Eventually(s.t, path+" is called", func() bool { return s.Calls(path) >= calls })
}

// Eventually waits until something is so.
func Eventually(t testing.TB, what string, isSo func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !isSo(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

// Together runs functions from behind one barrier, and waits for them all.
func Together(racers ...func()) {
	var ready, done sync.WaitGroup
	ready.Add(len(racers))
	for _, race := range racers {
		done.Go(func() {
			ready.Done()
			ready.Wait()
			race()
		})
	}
	done.Wait()
}

// patience is how long a test waits for anything.
const patience = time.Minute
