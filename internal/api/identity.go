package api

import (
	"net/http"
	"strings"

	"github.com/weirflow/weir/internal/service"
)

// identify returns nil for a request that carries no credentials.
func (r *Router) identify(route *Route, req *http.Request) (*service.Actor, error) {
	scheme, token, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	if route.Public || !strings.EqualFold(scheme, "Bearer") {
		return nil, nil
	}
	return r.Service.ActorByToken(req.Context(), strings.TrimSpace(token))
}
