package api

import (
	"context"
	"net/http"
	"time"

	"github.com/weirflow/weir/internal/service"
)

func (r *Router) addProbes() {
	probe := func(path string, check func(context.Context) error) {
		r.Add(Route{Method: http.MethodGet, Path: path, Public: true, Handle: func(w http.ResponseWriter, req *http.Request) error {
			if err := check(req.Context()); err != nil {
				return err
			}
			return WriteJSON(w, http.StatusOK, map[string]string{"status": "ok"})
		}})
	}
	probe("/livez", func(context.Context) error { return nil })
	probe("/readyz", r.Service.TakesWork)
	r.Add(Route{Method: http.MethodGet, Path: "/metrics", Need: service.Need{service.ViewMetrics}, Handle: func(w http.ResponseWriter, req *http.Request) error {
		metrics, err := r.Service.Metrics(req.Context())
		if err == nil {
			metrics.ServeHTTP(w, req)
		}
		return err
	}})
}

// counted has the monitor count a route's requests.
func (r *Router) counted(pattern string, handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		began, noted := time.Now(), &statusNoter{w, http.StatusOK}
		handle(noted, req)
		r.Service.Monitor().Answered(pattern, noted.status, time.Since(began))
	}
}

type statusNoter struct {
	http.ResponseWriter
	status int
}

func (s *statusNoter) WriteHeader(status int) {
	s.status = status
	s.ResponseWriter.WriteHeader(status)
}

func (s *statusNoter) Unwrap() http.ResponseWriter { return s.ResponseWriter }

// Flush is for libraries that look no further than the writer that they are given.
func (s *statusNoter) Flush() { _ = http.NewResponseController(s.ResponseWriter).Flush() }
