// Package api is what the HTTP doors share: one table of routes, each with the
// permission that it needs, one way to read a body and one way to refuse.
package api

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/weirflow/weir/internal/service"
)

// Route is one door. The service checks again, and row by row.
type Route struct {
	Method, Path string
	// Need is checked before the request is read.
	Need service.Need
	// Public lets in a caller with no identity.
	Public bool
	// Session marks a route that works on the sign-in itself. Even if it is public,
	// it knows its caller, and refuses another site's request.
	Session bool
	// Handle writes a response, or else returns why it has not.
	Handle func(http.ResponseWriter, *http.Request) error
	// Refuse, if set, writes this route's refusals in a shape of its own.
	Refuse func(http.ResponseWriter, *Failure)
}

// Probes are the paths that a worker serves too.
var Probes = []string{"/healthz", "/livez", "/readyz", "/metrics"}

// Router is the table of routes.
type Router struct {
	Service *service.Service
	Proxies Proxies
	log     *slog.Logger
	mux     *http.ServeMux
	routes  []Route
	pages   http.Handler
	origins *http.CrossOriginProtection
}

// NewRouter leaves to pages whatever is outside /api and has no route.
func NewRouter(s *service.Service, pages http.Handler, log *slog.Logger) *Router {
	r := &Router{Service: s, log: log, mux: http.NewServeMux(), pages: pages, origins: sameOrigin(strings.TrimSuffix(s.PublicURL(), s.PathPrefix()))}
	r.mux.HandleFunc("/", r.counted("(other)", r.unrouted))
	r.Add(Route{Method: http.MethodGet, Path: "/healthz", Public: true, Handle: func(w http.ResponseWriter, req *http.Request) error {
		if err := s.Ready(req.Context()); err != nil {
			return err
		}
		return WriteJSON(w, http.StatusOK, map[string]string{"status": "ok"})
	}})
	r.addProbes()
	return r
}

// Routes lists the table.
func (r *Router) Routes() []Route { return slices.Clone(r.routes) }

// Add puts a route in the table.
func (r *Router) Add(route Route) {
	if route.Refuse == nil {
		route.Refuse = refuse
	}
	r.routes = append(r.routes, route)
	pattern := route.Method + " " + route.Path
	r.mux.HandleFunc(pattern, r.counted(pattern, func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if err := r.serve(&route, w, req); err != nil {
			failure := r.Failure(req.Context(), req.Pattern, err)
			failure.SetHeaders(w.Header())
			if failure.Status == http.StatusUnauthorized && route.ForMachines() {
				w.Header().Add("WWW-Authenticate", `Basic realm="Weir"`) // Some clients send nothing until asked.
			}
			route.Refuse(w, failure)
		}
	}))
}

func (r *Router) serve(route *Route, w http.ResponseWriter, req *http.Request) (err error) {
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // The server compares it so.
			panic(cause)
		} else if cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	actor, err := r.identify(route, req)
	if err != nil {
		return err
	}
	ctx := service.As(req.Context(), actor)
	if route.Session {
		ctx = context.WithValue(ctx, addressKey{}, AddressOf(req))
	}
	if !route.Public {
		if _, err := service.Allow(ctx, route.Need...); err != nil {
			return err
		}
	}
	return route.Handle(w, req.WithContext(ctx))
}

func (r *Router) unrouted(w http.ResponseWriter, req *http.Request) {
	if !strings.HasPrefix(req.URL.Path, "/api/") && !strings.HasPrefix(req.URL.Path, "/flowdrop/api/") {
		r.pages.ServeHTTP(w, req)
		return
	}
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		other := *req
		other.Method = method
		if _, pattern := r.mux.Handler(&other); pattern != "/" {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		refuse(w, &Failure{Status: http.StatusNotFound, Code: "NO_SUCH_ROUTE", Message: "There is no such route."})
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	refuse(w, &Failure{Status: http.StatusMethodNotAllowed, Code: "METHOD_NOT_ALLOWED", Message: "That route takes " + strings.Join(allowed, " or ") + "."})
}
